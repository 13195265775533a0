// Package mail sends plain-text mail by SMTP, encrypted unless the server is on this machine.
package mail

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"mime"
	"mime/quotedprintable"
	"net"
	netmail "net/mail"
	"net/smtp"
	"net/textproto"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

const (
	table           = "notify.email."
	submissionPort  = 587
	implicitTLSPort = 465
	defaultTimeout  = 30 * time.Second
	maxRecipients   = 100
	maxAddressBytes = 900
	// maxReplyBytes bounds all that a server says in one session.
	maxReplyBytes = 1 << 20
)

// plainAddress needs neither quoting nor an extension of SMTP.
var plainAddress = regexp.MustCompile(`^[\w.!#$%&'*+/=?^{|}~-]{1,64}@[A-Za-z0-9.-]{1,253}$`)

// Config says how mail is sent, and to whom.
type Config struct {
	Host string
	// Port is 587 if zero, or 465 with ImplicitTLS.
	Port int
	// ImplicitTLS speaks TLS from the start, as port 465 always does. Otherwise STARTTLS is
	// required, unless Host is loopback.
	ImplicitTLS bool
	// Username is empty where the server needs no login.
	Username, Password string
	// From and each of To are an address, with or without a name.
	From string
	To   []string
	// Timeout bounds one mail, from dialing until the server has taken it.
	Timeout time.Duration
}

// Client sends from one sender to one list. It is safe for concurrent use.
type Client struct {
	config Config
	from   *netmail.Address
	to     []*netmail.Address
	local  bool
	// roots is nil for the system's.
	roots *x509.CertPool
}

// New checks the configuration, and makes no connection.
func New(config Config) (*Client, error) {
	if config.ImplicitTLS {
		config.Port = cmp.Or(config.Port, implicitTLSPort)
	}
	config.Port, config.Timeout = cmp.Or(config.Port, submissionPort), cmp.Or(config.Timeout, defaultTimeout)
	ip := net.ParseIP(config.Host)
	switch {
	case config.Host == "", ip == nil && strings.ContainsAny(config.Host, ":/ "):
		return nil, errors.New(table + "host must be the mail server's name alone, such as smtp.bank.example")
	case config.Port < 1 || config.Port > 65535:
		return nil, fmt.Errorf("%sport is %d: use 1 to 65535", table, config.Port)
	case len(config.To) == 0 || len(config.To) > maxRecipients:
		return nil, fmt.Errorf("%sto has %d addresses: give 1 to %d", table, len(config.To), maxRecipients)
	}
	c := &Client{config: config, local: ip.IsLoopback() || strings.EqualFold(config.Host, "localhost")}
	var err error
	if c.from, err = parseAddress("from", config.From); err != nil {
		return nil, err
	}
	for _, text := range config.To {
		recipient, err := parseAddress("to", text)
		if err != nil {
			return nil, err
		}
		c.to = append(c.to, recipient)
	}
	return c, nil
}

func parseAddress(key, text string) (*netmail.Address, error) {
	address, err := netmail.ParseAddress(text)
	if err != nil || strings.ContainsAny(text, "\r\n") || !plainAddress.MatchString(address.Address) || len(address.String()) > maxAddressBytes {
		return nil, fmt.Errorf("%s%s has %q: give one address, such as finance@bank.example", table, key, text)
	}
	return address, nil
}

// Send gives a message to the server, for all the recipients or for none.
func (c *Client) Send(ctx context.Context, m Message) error {
	text, err := c.compose(m)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, c.config.Timeout, fmt.Errorf("it took longer than %s", c.config.Timeout))
	defer cancel()
	if err = c.session(ctx, text); err != nil {
		return fmt.Errorf("cannot send mail through %s: %w", c.config.Host, cmp.Or(context.Cause(ctx), err))
	}
	return nil
}

func (c *Client) session(ctx context.Context, text []byte) error {
	socket, err := new(net.Dialer).DialContext(ctx, "tcp", net.JoinHostPort(c.config.Host, strconv.Itoa(c.config.Port)))
	if err != nil {
		return fmt.Errorf("%w: check %shost and port", err, table)
	}
	defer socket.Close()
	defer context.AfterFunc(ctx, func() { socket.Close() })()

	server, err := c.greet(boundedConn{socket, io.LimitReader(socket, maxReplyBytes)})
	if err != nil {
		return err
	}
	if err := c.logIn(server); err != nil {
		return err
	}
	if err := server.Mail(c.from.Address); err != nil {
		return fmt.Errorf("%sfrom was not accepted: %w", table, err)
	}
	for _, recipient := range c.to {
		if err := server.Rcpt(recipient.Address); err != nil {
			return fmt.Errorf("%s in %sto was not accepted: %w", recipient.Address, table, err)
		}
	}
	data, err := server.Data()
	if err != nil {
		return err
	}
	if _, err := data.Write(text); err != nil {
		return err
	}
	if err := data.Close(); err != nil {
		return err
	}
	_ = server.Quit() // the mail has been taken, so a failure now must not send it again
	return nil
}

// greet secures the connection. To loopback it tries STARTTLS only if the login needs it, since a
// local relay seldom has a certificate that could be checked.
func (c *Client) greet(conn net.Conn) (*smtp.Client, error) {
	secure := &tls.Config{ServerName: c.config.Host, RootCAs: c.roots}
	implicit := c.config.ImplicitTLS || c.config.Port == implicitTLSPort
	if implicit {
		conn = tls.Client(conn, secure)
	}
	server, err := smtp.NewClient(conn, c.config.Host)
	if err != nil {
		return nil, err
	}
	if err := server.Hello(c.domain()); err != nil {
		return nil, err
	}
	offered, _ := server.Extension("STARTTLS")
	loginNeedsTLS := offered && c.config.Username != "" && len(mechanisms(server)) == 0
	switch {
	case implicit, c.local && !loginNeedsTLS:
		return server, nil
	case !offered:
		return nil, errors.New("it offers no STARTTLS, and mail is never sent unencrypted: try port 465 or 587")
	default:
		return server, server.StartTLS(secure)
	}
}

func mechanisms(server *smtp.Client) []string {
	_, offered := server.Extension("AUTH")
	return strings.Fields(strings.ToUpper(offered))
}

func (c *Client) logIn(server *smtp.Client) error {
	var method smtp.Auth
	switch offered := mechanisms(server); {
	case c.config.Username == "":
		return nil
	case slices.Contains(offered, "PLAIN"):
		method = smtp.PlainAuth("", c.config.Username, c.config.Password, c.config.Host)
	case slices.Contains(offered, "LOGIN"):
		method = &loginAuth{c.config.Username, c.config.Password}
	default:
		return fmt.Errorf("it offers no login by PLAIN or LOGIN: leave %susername out", table)
	}
	err := server.Auth(method)
	if refusal, ok := errors.AsType[*textproto.Error](err); ok { // its text may quote what was sent
		return fmt.Errorf("the login was refused with code %d: check %susername and PAYRECON_NOTIFY_EMAIL_PASSWORD", refusal.Code, table)
	}
	return err
}

// loginAuth is the LOGIN mechanism, which net/smtp lacks. It holds the answers yet to be given.
type loginAuth []string

func (*loginAuth) Start(*smtp.ServerInfo) (string, []byte, error) { return "LOGIN", nil, nil }

func (a *loginAuth) Next(_ []byte, more bool) ([]byte, error) {
	if !more {
		return nil, nil
	}
	if len(*a) == 0 {
		return nil, errors.New("the login asks for more than a user name and a password")
	}
	answer := (*a)[0]
	*a = (*a)[1:]
	return []byte(answer), nil
}

// boundedConn ends what net/smtp would read without limit.
type boundedConn struct {
	net.Conn
	limited io.Reader
}

func (c boundedConn) Read(p []byte) (int, error) { return c.limited.Read(p) }

const (
	maxIDBytes      = 200
	maxSubjectRunes = 200
	maxBodyBytes    = 1 << 20
)

var messageID = regexp.MustCompile(`^[\w+=-]+(\.[\w+=-]+)*$`)

// Message is one plain-text mail.
type Message struct {
	// ID is the same on every try, so that a mailbox can drop repeats. With the sender's domain
	// it makes the Message-ID.
	ID            string
	Date          time.Time
	Subject, Body string
}

// compose refuses whatever could end a header, so no text can add one.
func (c *Client) compose(m Message) ([]byte, error) {
	switch {
	case len(m.ID) > maxIDBytes || !messageID.MatchString(m.ID):
		return nil, fmt.Errorf("a mail's id must be 1 to %d letters, digits, hyphens and dots", maxIDBytes)
	case strings.ContainsFunc(m.Subject, unicode.IsControl), !utf8.ValidString(m.Subject), utf8.RuneCountInString(m.Subject) > maxSubjectRunes:
		return nil, fmt.Errorf("a mail's subject must be one line of at most %d characters", maxSubjectRunes)
	case len(m.Body) > maxBodyBytes:
		return nil, fmt.Errorf("a mail's body is over the limit of %d MiB", maxBodyBytes>>20)
	}
	var to []string
	for _, recipient := range c.to {
		to = append(to, recipient.String())
	}
	var text bytes.Buffer
	for _, header := range [][2]string{
		{"From", c.from.String()},
		{"To", strings.Join(to, ",\r\n ")},
		{"Subject", strings.ReplaceAll(mime.QEncoding.Encode("utf-8", m.Subject), "?= =?", "?=\r\n =?")},
		{"Date", m.Date.Format(time.RFC1123Z)},
		{"Message-ID", "<" + m.ID + "@" + c.domain() + ">"},
		{"Auto-Submitted", "auto-generated"},
		{"MIME-Version", "1.0"},
		{"Content-Type", "text/plain; charset=utf-8"},
		{"Content-Transfer-Encoding", "quoted-printable"},
	} {
		fmt.Fprintf(&text, "%s: %s\r\n", header[0], header[1])
	}
	text.WriteString("\r\n")
	body := quotedprintable.NewWriter(&text)
	_, err := body.Write([]byte(m.Body))
	err = errors.Join(err, body.Close())
	return text.Bytes(), err
}

func (c *Client) domain() string {
	return c.from.Address[strings.LastIndexByte(c.from.Address, '@')+1:]
}
