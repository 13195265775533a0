package localpg

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/lib/pq"
)

const (
	superuser  = "payrecon"
	port       = "5432" // only a part of the socket's name
	socketFile = ".s.PGSQL." + port
	// maxSocketPath is the limit on macOS. Linux allows four bytes more.
	maxSocketPath = 103
)

// socket is a client's way to the server's socket, which lies in the cluster's private folder.
type socket struct {
	dir    string
	isLink bool // dir is our own short link to that folder
}

func socketIn(dir string) (socket, error) {
	if canDial(dir) {
		return socket{dir: dir}, nil
	}
	var err error
	for _, parent := range []string{os.TempDir(), "/tmp"} {
		link := filepath.Join(parent, "payrecon-"+rand.Text())
		if !canDial(link) {
			continue
		}
		if err = os.Symlink(dir, link); err == nil {
			return socket{dir: link, isLink: true}, nil
		}
	}
	return socket{}, fmt.Errorf("%s cannot name a Unix socket, and a link to it failed (%w): choose a shorter --data-dir, without commas", dir, err)
}

// canDial reports whether clients can take dir as a host. To them a comma makes it a list.
func canDial(dir string) bool {
	return filepath.IsAbs(dir) && len(filepath.Join(dir, socketFile)) <= maxSocketPath && !strings.Contains(dir, ",")
}

// url spells out whatever PGHOST, PGPORT, PGUSER or PGSSLMODE would otherwise decide.
func (s socket) url(database string) string {
	return fmt.Sprintf("postgres:///%s?host=%s&port=%s&user=%s&sslmode=disable",
		escape(database), strings.ReplaceAll(escape(s.dir), "%2F", "/"), port, superuser)
}

// escape avoids the + for a space, which PostgreSQL's programs take literally.
func escape(text string) string {
	return strings.ReplaceAll(url.QueryEscape(text), "+", "%20")
}

// accepts reports whether the server takes connections, and fails if waiting would not help.
func (s socket) accepts(ctx context.Context) (bool, error) {
	connector, err := pq.NewConnector(s.url("postgres"))
	if err != nil {
		cause, _, _ := strings.Cut(err.Error(), `"`) // what the driver quotes may be a password
		return false, fmt.Errorf("the database driver refuses a PG variable: %s", strings.TrimRight(cause, ": "))
	}
	conn, err := connector.Connect(ctx)
	if err == nil {
		return true, conn.Close()
	}
	const startingOrStopping = "57"
	if refusal := pq.As(err); refusal != nil && refusal.Code.Class() != startingOrStopping {
		return false, fmt.Errorf("the server refuses connections: %w", err)
	}
	return false, nil
}

func (s socket) close() error {
	if !s.isLink {
		return nil
	}
	if err := os.Remove(s.dir); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
