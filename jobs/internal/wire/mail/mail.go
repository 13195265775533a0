// Package mail sends plain-text mail by SMTP, encrypted unless the server is on this machine.
package mail

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	netmail "net/mail"
	"regexp"
	"strconv"
	"strings"
	"time"

	gomail "github.com/wneessen/go-mail"

	"payrecon/recon"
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
	// OAuth takes the place of Password if it has a TokenURL.
	OAuth OAuth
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
	config.ImplicitTLS = config.ImplicitTLS || config.Port == implicitTLSPort
	ip := net.ParseIP(config.Host)
	switch {
	case config.Host == "", ip == nil && strings.ContainsAny(config.Host, ":/ "):
		return nil, errors.New(table + "host must be the mail server's name alone, such as smtp.bank.example")
	case config.Port < 1 || config.Port > 65535:
		return nil, fmt.Errorf("%sport is %d: use 1 to 65535", table, config.Port)
	case len(config.To) == 0 || len(config.To) > maxRecipients:
		return nil, fmt.Errorf("%sto has %d addresses: give 1 to %d", table, len(config.To), maxRecipients)
	case (config.OAuth.TokenURL == "") != (config.OAuth.ClientID == ""):
		return nil, fmt.Errorf("%stoken_url and %[1]sclient_id go together: set both", table)
	case config.OAuth.TokenURL != "" && config.Username == "":
		return nil, fmt.Errorf("%susername is not set: %[1]stoken_url needs it, to name the mailbox", table)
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
	address.Name = recon.OneLine(address.Name) // as for the subject
	return address, nil
}

// Send gives a message to the server, for all the recipients or for none.
func (c *Client) Send(ctx context.Context, m Message) error {
	msg, err := c.compose(m)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, c.config.Timeout, fmt.Errorf("it took longer than %s", c.config.Timeout))
	defer cancel()
	if err = c.session(ctx, msg); err != nil {
		return fmt.Errorf("cannot send mail through %s: %w", c.config.Host, cmp.Or(context.Cause(ctx), err))
	}
	return nil
}

// session leaves its connection to be closed by the end of ctx.
func (c *Client) session(ctx context.Context, msg *gomail.Msg) error {
	secret, err := c.secret(ctx)
	if err != nil {
		return err
	}
	policy := gomail.TLSMandatory
	if c.local || c.config.ImplicitTLS {
		policy = gomail.NoTLS // which means no STARTTLS
	}
	client, err := gomail.NewClient(c.config.Host,
		gomail.WithTLSPolicy(policy), gomail.WithTLSConfig(c.tls()), gomail.WithHELO(c.domain()),
		gomail.WithDialContextFunc(func(context.Context, string, string) (net.Conn, error) { return c.dial(ctx) }),
		gomail.WithTimeout(2*c.config.Timeout), // so that ctx ends first, and says why
		// Once the mail is taken, no later command may fail it, or it would be sent again.
		gomail.WithoutRset(), gomail.WithoutNoop(), gomail.WithoutSMTPUTF8())
	if err != nil {
		return err
	}
	server, err := client.DialToSMTPClientWithContext(ctx)
	if err != nil {
		return fmt.Errorf("%w: check %shost, port and implicit_tls", err, table)
	}
	if err := c.logIn(server, secret); err != nil {
		return err
	}
	if err := client.SendWithSMTPClient(server, msg); err != nil {
		return sendRefused(err)
	}
	_ = server.Quit()
	return nil
}

func (c *Client) tls() *tls.Config { return &tls.Config{ServerName: c.config.Host, RootCAs: c.roots} }

// dial binds the whole session to ctx and to maxReplyBytes. go-mail's own would bind only the dialing.
func (c *Client) dial(ctx context.Context) (net.Conn, error) {
	socket, err := new(net.Dialer).DialContext(ctx, "tcp", net.JoinHostPort(c.config.Host, strconv.Itoa(c.config.Port)))
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, func() { socket.Close() })
	conn := boundedConn{socket, io.LimitReader(socket, maxReplyBytes)}
	if c.config.ImplicitTLS {
		return tls.Client(conn, c.tls()), nil
	}
	return conn, nil
}

type boundedConn struct {
	net.Conn
	limited io.Reader
}

func (c boundedConn) Read(p []byte) (int, error) { return c.limited.Read(p) }
