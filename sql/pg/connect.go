package pg

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net/netip"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/lib/pq"
)

const connectTimeout = 10 * time.Second

// ErrBadURL means that the database URL cannot be read. It does not quote the URL, which may hold a password.
var ErrBadURL = errors.New("the database URL cannot be read: use postgres://user:password@host:5432/name, or the word private")

// ErrBadSetting means that the driver refuses a PG variable, or a parameter of the URL.
var ErrBadSetting = errors.New("the database driver refuses a setting")

var errSocketFirst = errors.New("the database URL lists a Unix socket before another machine, which would then be reached without TLS: " +
	"name the first server by its host name")

// connectionConfig reads a URL or key=value pairs, with the PG variables, and adds our defaults.
func connectionConfig(url string) (pq.Config, error) {
	config, err := pq.NewConfig(url)
	if err != nil {
		return config, unreadable(err)
	}
	config.ApplicationName = cmp.Or(config.ApplicationName, "payrecon")
	// This halves the round trips of a statement, which set the pace of dispatch. Every []byte is a bytea.
	config.BinaryParameters = true
	config.ConnectTimeout = cmp.Or(config.ConnectTimeout, connectTimeout)

	// The driver has one sslmode for all hosts, and turns it off if the first is a socket.
	first := pq.ConfigMultihost{Host: config.Host, Hostaddr: config.Hostaddr}
	switch {
	case !isRemote(first) && !slices.ContainsFunc(config.Multi, isRemote):
	case isSocket(first) && !strings.Contains(url, "sslmode=disable") && os.Getenv("PGSSLMODE") != "disable":
		return config, errSocketFirst
	default:
		config.SSLMode = cmp.Or(config.SSLMode, pq.SSLModeVerifyFull)
	}
	return config, nil
}

// quoted finds what a complaint of the driver has in quotes: a setting's name, the values that would do, or else the user's own text.
var quoted = regexp.MustCompile(`wrong value for "\w+"|(must be absent|supported values are|\(use ).*|"([^"\\]|\\.)*"`)

// unreadable gives the driver's reason for refusing the settings, without the values in it.
func unreadable(err error) error {
	cause, aboutASetting := strings.CutPrefix(err.Error(), "pq: ")
	if !aboutASetting {
		return ErrBadURL
	}
	cause = quoted.ReplaceAllStringFunc(cause, func(text string) string {
		if text[0] == '"' {
			return "(value not shown)"
		}
		return text
	})
	var variables []string
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "PG") {
			variables = append(variables, name)
		}
	}
	if variables == nil {
		return fmt.Errorf("%w: %s: correct the database URL", ErrBadSetting, cause)
	}
	slices.Sort(variables)
	return fmt.Errorf("%w: %s: it reads the database URL and %s, so correct or unset the one at fault", ErrBadSetting, cause, strings.Join(variables, ", "))
}

func isSocket(server pq.ConfigMultihost) bool {
	return !server.Hostaddr.IsValid() && (filepath.IsAbs(server.Host) || strings.HasPrefix(server.Host, "@"))
}

func isRemote(server pq.ConfigMultihost) bool {
	if server.Hostaddr.IsValid() {
		return !server.Hostaddr.IsLoopback()
	}
	ip, _ := netip.ParseAddr(server.Host) // a name gives the zero address, which is not loopback
	return !isSocket(server) && !ip.IsLoopback() && !strings.EqualFold(server.Host, "localhost")
}

// unreachable explains why no connection could be made.
func unreachable(err error) error {
	_, unverified := errors.AsType[*tls.CertificateVerificationError](err)
	_, unknownAuthority := errors.AsType[x509.UnknownAuthorityError](err)
	switch {
	case errors.Is(err, pq.ErrSSLNotSupported):
		return errors.New("cannot reach the database: it does not offer TLS: turn that on, or put sslmode=disable in the URL")
	case unverified || unknownAuthority:
		return fmt.Errorf("cannot trust the database's certificate: %w: use a host name that the certificate has, "+
			"and put sslrootcert=FILE in the URL, with the file of the authority that signed it", err)
	default:
		return fmt.Errorf("cannot reach the database: %w", err)
	}
}
