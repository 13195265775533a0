package publish

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"payrecon/exporters"
)

type member struct {
	name, content string
	mode          fs.FileMode
}

func sumOf(content string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(content))) }

// smallPack has its manifest last.
func smallPack() []member {
	return []member{
		{name: "README.txt", content: "index"}, {name: "reports/a.xlsx", content: "book"},
		{name: exporters.ManifestFile, content: sumOf("index") + "  README.txt\n" + sumOf("book") + "  reports/a.xlsx\n"},
	}
}

func zipFile(t *testing.T, name string, fill func(*zip.Writer) error) string {
	t.Helper()
	var content bytes.Buffer
	path, archive := filepath.Join(t.TempDir(), name), zip.NewWriter(&content)
	if err := errors.Join(fill(archive), archive.Close(), os.WriteFile(path, content.Bytes(), 0o600)); err != nil {
		t.Fatal(err)
	}
	return path
}

func holding(members ...member) func(*zip.Writer) error {
	return func(archive *zip.Writer) error {
		for _, m := range members {
			header := &zip.FileHeader{Name: m.name}
			header.SetMode(m.mode)
			file, err := archive.CreateHeader(header)
			if err == nil {
				_, err = io.WriteString(file, m.content)
			}
			if err != nil {
				return err
			}
		}
		return nil
	}
}

func TestAPackIsKnownByItsManifestWhateverItsNameOrOrder(t *testing.T) {
	m := smallPack()
	path := zipFile(t, "june", holding(m[2], member{name: "reports/"}, m[1], m[0]))
	if got, err := VerifyPack(t.Context(), path); err != nil || got != (Verified{2, sumOf(m[2].content)}) || !IsPack(path) {
		t.Errorf("%+v, %v", got, err)
	}
	if IsPack(zipFile(t, "book.xlsx", holding(m[0]))) || !IsPack("nowhere.ZIP") {
		t.Error("a workbook is taken for a pack, or a zip for none")
	}
}

func TestAPackMayBeZippedAgainInsideItsFolder(t *testing.T) {
	m := smallPack()
	for i := range m {
		m[i].name = "june/" + m[i].name
	}
	path := zipFile(t, "june", holding(member{name: "june/"}, m[0], m[1], m[2]))
	if got, err := VerifyPack(t.Context(), path); err != nil || got != (Verified{2, sumOf(m[2].content)}) || !IsPack(path) {
		t.Errorf("%+v, %v", got, err)
	}
	if _, err := VerifyPack(t.Context(), zipFile(t, "june.zip", holding(m[0], m[1], m[2], member{name: "README.txt"}))); err == nil {
		t.Error("a file beside the folder goes unnoticed")
	}

	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, exporters.ManifestFile), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := VerifyPack(t.Context(), folder); !IsPack(folder) || err == nil || !strings.Contains(err.Error(), "has been unzipped") {
		t.Errorf("an unzipped pack: %v", err)
	}
}

func TestVerifyNamesWhatIsWrongWithAPack(t *testing.T) {
	m := smallPack()
	manifest := func(content string) member { return member{name: exporters.ManifestFile, content: content} }
	for want, members := range map[string][]member{
		`"README.txt" has been changed`:          {{name: "README.txt", content: "Index"}, m[1], m[2]},
		`"reports/a.xlsx" is missing`:            {m[0], m[2]},
		`"readme.TXT" has been added`:            append(smallPack(), member{name: "readme.TXT"}),
		`"\x1b[2J" has been added`:               append(smallPack(), member{name: "\x1b[2J"}),
		`"README.txt" is there twice`:            append(smallPack(), m[0]),
		`"MANIFEST.sha256" is there twice`:       append(smallPack(), manifest("")),
		`"README.txt" is no longer a plain file`: {{"README.txt", "index", fs.ModeSymlink}, m[1], m[2]},
		"MANIFEST.sha256 is missing":             m[:2],
		"MANIFEST.sha256 is empty":               {manifest("")},
		"has been changed: line 3":               {m[0], m[1], manifest(m[2].content + sumOf("other") + "  README.txt\n")},
		"has been changed: line 1":               {m[0], m[1], manifest(m[2].content[1:])},
		"MANIFEST.sha256 is larger than 8 MiB":   {manifest(strings.Repeat("a", maxListBytes+1))},
	} {
		if _, err := VerifyPack(t.Context(), zipFile(t, "pack.zip", holding(members...))); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %s, got %v", want, err)
		}
	}
}

func TestVerifyRefusesADamagedZip(t *testing.T) {
	path := zipFile(t, "pack.zip", holding(smallPack()...))
	whole, _ := os.ReadFile(path)
	for want, content := range map[string][]byte{
		"not a whole zip file":            whole[:len(whole)/2],
		`"reports/a.xlsx" cannot be read`: bytes.Replace(whole, []byte("book"), []byte("look"), 1),
	} {
		if err := os.WriteFile(path, content, 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := VerifyPack(t.Context(), path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %s, got %v", want, err)
		}
	}
}

func TestAPackPastTheLimitsIsNeitherWrittenNorUnpacked(t *testing.T) {
	for name, fill := range map[string]func(*zip.Writer) error{
		"files": holding(slices.Repeat([]member{{name: "a"}}, maxPackFiles+1)...),
		"names": holding(slices.Repeat([]member{{name: strings.Repeat("a", 60_000)}}, 150)...),
		"bytes": func(archive *zip.Writer) error {
			_, err := archive.CreateRaw(&zip.FileHeader{Name: "a", Method: zip.Deflate, UncompressedSize64: maxPackBytes + 1})
			return err
		},
	} {
		if _, err := VerifyPack(t.Context(), zipFile(t, "pack.zip", fill)); !errors.Is(err, errPackTooLarge) {
			t.Errorf("%s: %v", name, err)
		}
	}
	for _, w := range []*packWriter{{files: maxPackFiles}, {size: maxPackBytes}} {
		w.zip = zip.NewWriter(io.Discard)
		if err := w.add("a", func(to io.Writer) error { _, err := to.Write([]byte{0}); return err }); !errors.Is(err, errPackTooLarge) {
			t.Errorf("%d files of %d bytes: %v", w.files, w.size, err)
		}
	}
}
