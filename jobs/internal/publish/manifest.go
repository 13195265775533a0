package publish

import (
	"archive/zip"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"payrecon/exporters"
	"payrecon/recon"
)

// The limits of a pack, which hold for writing one as for checking one. Ten years of signed days are about 7,400 files.
const (
	maxPackFiles = 20_000
	maxPackBytes = 32 << 30
	// maxListBytes is for the zip's own list of its files, and for the manifest.
	maxListBytes = 8 << 20
)

var errPackTooLarge = fmt.Errorf("a pack has at most %s files, and %d GiB when unzipped", recon.Number(maxPackFiles), maxPackBytes>>30)

// packWriter writes a zip, and lists each file's SHA-256 as sha256sum would.
type packWriter struct {
	zip      *zip.Writer
	at       time.Time
	manifest strings.Builder
	files    int
	size     int64
}

// counter adds up what is written to it.
type counter struct{ bytes *int64 }

func (c counter) Write(p []byte) (int, error) {
	*c.bytes += int64(len(p))
	return len(p), nil
}

func (w *packWriter) add(name string, write func(io.Writer) error) error {
	_, err := w.addHashed(name, write)
	return err
}

func (w *packWriter) addHashed(name string, write func(io.Writer) error) (digest string, err error) {
	header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: w.at}
	file, err := w.zip.CreateHeader(header)
	if err != nil {
		return "", err
	}
	hash := sha256.New()
	if err := write(io.MultiWriter(file, hash, counter{&w.size})); err != nil {
		return "", fmt.Errorf("%s: %w", name, err)
	}
	if w.files++; w.files > maxPackFiles || w.size > maxPackBytes {
		return "", fmt.Errorf("%w: pack fewer days", errPackTooLarge)
	}
	digest = hex.EncodeToString(hash.Sum(nil))
	fmt.Fprintf(&w.manifest, "%s  %s\n", digest, name)
	return digest, nil
}

// close ends the zip with the manifest, and gives that file's own SHA-256.
func (w *packWriter) close() (string, error) {
	digest, err := w.addHashed(exporters.ManifestFile, func(file io.Writer) error {
		_, err := io.WriteString(file, w.manifest.String())
		return err
	})
	return digest, errors.Join(err, w.zip.Close())
}

// IsPack reports whether a file is named as a pack is, or is a zip or a folder with a manifest. A workbook is a zip too.
func IsPack(name string) bool {
	if strings.EqualFold(path.Ext(name), ".zip") || isUnzippedPack(name) {
		return true
	}
	// Looking into a pipe would use it up.
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(name)
	if err != nil {
		return false
	}
	defer file.Close()
	files, err := listZip(file)
	return err == nil && slices.ContainsFunc(files, isManifest)
}

func isUnzippedPack(name string) bool {
	_, err := os.Stat(filepath.Join(name, exporters.ManifestFile))
	return err == nil
}

func isManifest(file *zip.File) bool { return file.Name == exporters.ManifestFile }

// rationed reads only so many bytes of a file.
type rationed struct {
	io.ReaderAt
	left int64
}

func (r *rationed) ReadAt(p []byte, offset int64) (int, error) {
	if r.left -= int64(len(p)); r.left < 0 {
		return 0, errPackTooLarge
	}
	return r.ReaderAt.ReadAt(p, offset)
}

// listZip refuses a zip that is past the limits before it unpacks any of it. The zip package holds each file to its stated size.
func listZip(file *os.File) ([]*zip.File, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	source := &rationed{file, maxListBytes}
	archive, err := zip.NewReader(source, info.Size())
	if errors.Is(err, errPackTooLarge) {
		return nil, err
	} else if err != nil {
		return nil, fmt.Errorf("it is not a whole zip file (%w)", err)
	}
	source.left = math.MaxInt64
	// A folder that was zipped again lists its folders too.
	files := slices.DeleteFunc(archive.File, func(f *zip.File) bool { return strings.HasSuffix(f.Name, "/") && f.UncompressedSize64 == 0 })
	var size uint64
	for _, f := range files {
		size += min(f.UncompressedSize64, maxPackBytes+1)
	}
	if len(files) > maxPackFiles || size > maxPackBytes {
		return nil, errPackTooLarge
	}
	dropEnclosingFolder(files)
	return files, nil
}

// dropEnclosingFolder undoes what zipping the folder itself does to the names, if it holds every file.
func dropEnclosingFolder(files []*zip.File) {
	if len(files) == 0 {
		return
	}
	folder, _, _ := strings.Cut(files[0].Name, "/")
	if slices.ContainsFunc(files, func(f *zip.File) bool { return !strings.HasPrefix(f.Name, folder+"/") }) {
		return
	}
	for _, f := range files {
		f.Name = f.Name[len(folder)+1:]
	}
}

// Verified is a pack that agrees with its manifest.
type Verified struct {
	// Files counts those that the manifest lists, and Manifest is its own SHA-256.
	Files    int
	Manifest string
}

// VerifyPack needs no database. Its error names each file that is changed, missing, added or there twice.
func VerifyPack(ctx context.Context, name string) (Verified, error) {
	if isUnzippedPack(name) {
		return Verified{}, fmt.Errorf("%s is a pack that has been unzipped: give the zip, or zip the folder again", name)
	}
	file, err := os.Open(name)
	if err != nil {
		return Verified{}, err
	}
	defer file.Close()
	files, err := listZip(file)
	if err != nil {
		return Verified{}, fmt.Errorf("%s cannot be checked: %w", name, err)
	}
	listed, digest, err := readManifest(files)
	if err != nil {
		return Verified{}, fmt.Errorf("%s cannot be checked: %w", name, err)
	}
	verified := Verified{len(listed), digest}
	listed[exporters.ManifestFile] = digest
	faults := compare(ctx, files, listed)
	if err := ctx.Err(); err != nil || len(faults) == 0 {
		return verified, err
	}
	return verified, fmt.Errorf("%s is not as its manifest says:\n  %s", name, strings.Join(faults, "\n  "))
}

var manifestLine = regexp.MustCompile(`^([0-9a-f]{64})  (.+)\n$`)

// readManifest gives the SHA-256 that it lists for each name, and its own.
func readManifest(files []*zip.File) (listed map[string]string, digest string, err error) {
	const name = exporters.ManifestFile
	at := slices.IndexFunc(files, isManifest)
	if at < 0 {
		return nil, "", errors.New(name + " is missing from the top of the zip")
	}
	if files[at].UncompressedSize64 > maxListBytes {
		return nil, "", fmt.Errorf("%s is larger than %d MiB", name, maxListBytes>>20)
	}
	var text strings.Builder
	if digest, err = hashFile(context.Background(), files[at], &text); err != nil {
		return nil, "", fmt.Errorf("%s cannot be read: %w", name, err)
	}
	listed = map[string]string{}
	for line := range strings.Lines(text.String()) {
		parts := manifestLine.FindStringSubmatch(line)
		if parts == nil || listed[parts[2]] != "" || parts[2] == name {
			return nil, "", fmt.Errorf("%s has been changed: line %d is not the SHA-256 and the name of one more file", name, len(listed)+1)
		}
		if listed[parts[2]] = parts[1]; len(listed) > maxPackFiles {
			return nil, "", errPackTooLarge
		}
	}
	if len(listed) == 0 {
		return nil, "", errors.New(name + " is empty")
	}
	return listed, digest, nil
}

func compare(ctx context.Context, files []*zip.File, listed map[string]string) (faults []string) {
	fault := func(name, what string) { faults = append(faults, fmt.Sprintf("%.200q %s", name, what)) }
	seen := map[string]bool{}
	for _, file := range files {
		switch want := listed[file.Name]; {
		case seen[file.Name]:
			fault(file.Name, "is there twice")
		case want == "":
			fault(file.Name, "has been added")
		case !file.Mode().IsRegular():
			fault(file.Name, "is no longer a plain file")
		default:
			if got, err := hashFile(ctx, file, io.Discard); err != nil {
				fault(file.Name, "cannot be read: "+err.Error())
			} else if got != want {
				fault(file.Name, "has been changed")
			}
		}
		seen[file.Name] = true
	}
	for _, name := range slices.Sorted(maps.Keys(listed)) {
		if !seen[name] {
			fault(name, "is missing")
		}
	}
	return faults
}

// untilDone takes any bytes until its context ends.
type untilDone struct{ context.Context }

func (u untilDone) Write(p []byte) (int, error) { return len(p), u.Err() }

// hashFile gives a file's SHA-256, and copies it.
func hashFile(ctx context.Context, file *zip.File, to io.Writer) (string, error) {
	content, err := file.Open()
	if err != nil {
		return "", err
	}
	defer content.Close()
	hash := sha256.New()
	_, err = io.Copy(io.MultiWriter(hash, to, untilDone{ctx}), content)
	return hex.EncodeToString(hash.Sum(nil)), err
}
