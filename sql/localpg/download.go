package localpg

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"

	embeddedpostgres "github.com/fergusstrange/embedded-postgres/v2"
)

// releases are the builds whose SHA-256 the provider knows.
var releases = map[version]embeddedpostgres.PostgresVersion{
	15: embeddedpostgres.V15,
	16: embeddedpostgres.V16,
	17: embeddedpostgres.V17,
	18: embeddedpostgres.V18,
}

// download returns a folder of programs, fetched once and then kept under the default data
// directory, where throw-away servers find them too.
func download(ctx context.Context, provider embeddedpostgres.DownloadProvider, major version, a account, log *slog.Logger) (string, error) {
	release, ok := releases[major]
	if !ok {
		return "", fmt.Errorf("no build of version %d is known", major)
	}
	if provider.CacheDir == "" {
		dataDir, err := DefaultDataDir()
		if err != nil {
			return "", err
		}
		provider.CacheDir = filepath.Join(dataDir, "programs")
	}
	if err := makeDirs(provider.CacheDir); err != nil {
		return "", err
	}

	request := embeddedpostgres.BinaryRequest{Version: release, GOOS: runtime.GOOS, GOARCH: runtime.GOARCH}
	cache := provider
	cache.Offline = true
	got, err := cache.Acquire(ctx, request)
	if err != nil {
		log.InfoContext(ctx, "PostgreSQL is not installed: downloading it", "version", release, "dir", provider.CacheDir)
		if got, err = provider.Acquire(ctx, request); err != nil {
			return "", err
		}
	}
	// The lease only guards against pruning, and nothing prunes this folder.
	if err := got.Release(); err != nil {
		return "", err
	}

	bin := filepath.Join(got.Dir, "bin")
	found, _, err := inspect(ctx, bin, a)
	if errors.Is(err, fs.ErrPermission) && isRoot() {
		if err = makeReadable(filepath.Dir(got.Dir)); err == nil {
			found, _, err = inspect(ctx, bin, a)
		}
	}
	return found, err
}

// makeReadable opens a download, which is unpacked for its owner alone, to the server's account.
// The top folder comes last, so that an interrupted pass is noticed and repeated.
func makeReadable(dir string) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	err = fs.WalkDir(root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." || entry.Type() == fs.ModeSymlink {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		if info.Mode()&0o100 != 0 {
			return root.Chmod(name, 0o755)
		}
		return root.Chmod(name, 0o644)
	})
	if err == nil {
		err = root.Chmod(".", 0o755)
	}
	return errors.Join(err, root.Close())
}
