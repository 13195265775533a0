package localpg

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	embeddedpostgres "github.com/fergusstrange/embedded-postgres/v2"
)

// version is a major version of PostgreSQL. A cluster opens only with the one that wrote it.
type version int

const (
	anyVersion    version = 0
	oldestVersion version = 15
	// preferredVersion is what a new cluster gets on a machine that has no PostgreSQL.
	preferredVersion version = 17
)

func (v version) suits(want version) bool {
	return v >= oldestVersion && (want == anyVersion || v == want)
}

// programSource says where PostgreSQL's programs may be found.
type programSource struct {
	path     []string // folders, in the user's order of preference
	patterns []string // where package managers install them, off the PATH
	provider embeddedpostgres.DownloadProvider
}

func machineSource() *programSource {
	return &programSource{
		path: filepath.SplitList(os.Getenv("PATH")),
		patterns: []string{
			"/usr/lib/postgresql/*/bin",         // Debian, Ubuntu
			"/usr/pgsql-*/bin",                  // Red Hat
			"/usr/libexec/postgresql*",          // Alpine
			"/opt/homebrew/opt/postgresql*/bin", // Homebrew on Apple silicon
			"/usr/local/opt/postgresql*/bin",    // Homebrew on Intel
			"/home/linuxbrew/.linuxbrew/opt/postgresql*/bin",
			"/Applications/Postgres.app/Contents/Versions/*/bin",
		},
	}
}

// find returns a folder of programs of the wanted version that the account can run: the first on
// the PATH, or else the newest installed, or else a download.
func (p *programSource) find(ctx context.Context, want version, a account, log *slog.Logger) (string, error) {
	if want != anyVersion && want < oldestVersion {
		return "", fmt.Errorf("the data was written by PostgreSQL %d, and payrecon needs %d or later: upgrade it with pg_upgrade, or choose another --data-dir", want, oldestVersion)
	}
	for _, dir := range slices.Concat(p.path, p.installed()) {
		if found, major, err := inspect(ctx, dir, a); err == nil && major.suits(want) {
			return found, nil
		}
	}
	if ctx.Err() != nil {
		return "", context.Cause(ctx)
	}
	dir, err := download(ctx, p.provider, cmp.Or(want, preferredVersion), a, log)
	if err == nil {
		return dir, nil
	}
	need := fmt.Sprintf("PostgreSQL %d or later is needed", oldestVersion)
	if want != anyVersion {
		need = fmt.Sprintf("the data needs PostgreSQL %d, which wrote it", want)
	}
	return "", fmt.Errorf("%s, but none is installed that %v can run, and the download failed (%w): install it with `%s`, or use --database-url",
		need, a, err, installCommand(want))
}

// installed lists the package managers' folders. Their names hold the version, so the newest of
// each kind comes first.
func (p *programSource) installed() []string {
	var dirs []string
	for _, pattern := range p.patterns {
		matches, _ := filepath.Glob(pattern) // fails only on a malformed pattern
		slices.Reverse(matches)
		dirs = append(dirs, matches...)
	}
	return dirs
}

// inspect follows dir's initdb to its real folder, where the other programs are, and runs the
// server there as the account would.
func inspect(ctx context.Context, dir string, a account) (realDir string, major version, err error) {
	if !filepath.IsAbs(dir) {
		return "", 0, exec.ErrDot
	}
	initdb, err := filepath.EvalSymlinks(filepath.Join(dir, "initdb"))
	if err != nil {
		return "", 0, err
	}
	postgres := filepath.Join(filepath.Dir(initdb), "postgres")
	banner, err := a.command(ctx, postgres, "--version").Output()
	if err == nil {
		_, err = fmt.Sscanf(string(banner), "postgres (PostgreSQL) %d", &major)
	}
	if err != nil {
		return "", 0, fmt.Errorf("%s --version: %w", postgres, err)
	}
	return filepath.Dir(initdb), major, nil
}

func installCommand(want version) string {
	has := func(program string) bool {
		_, err := exec.LookPath(program)
		return err == nil
	}
	var number string
	if want != anyVersion {
		number = strconv.Itoa(int(want))
	}
	switch {
	case runtime.GOOS == "darwin":
		return fmt.Sprintf("brew install postgresql@%d", cmp.Or(want, preferredVersion))
	case has("dnf"):
		return "sudo dnf install postgresql" + number + "-server"
	case has("apk"):
		return "sudo apk add postgresql" + number
	default:
		return strings.TrimSuffix("sudo apt-get install postgresql-"+number, "-")
	}
}
