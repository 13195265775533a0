package app

import (
	"net"
	"time"

	"payrecon/jobs/internal/notify"
	"payrecon/jobs/internal/wire/mail"
	"payrecon/jobs/internal/wire/webhook"
)

// notifySettings are [notify].
type notifySettings struct {
	URL         string   `toml:"url"`
	Timeout     duration `toml:"timeout"`
	GiveUpAfter duration `toml:"give_up_after"`
	Email       struct {
		Host        string   `toml:"host"`
		Port        int      `toml:"port"`
		ImplicitTLS bool     `toml:"implicit_tls"`
		Username    string   `toml:"username"`
		TokenURL    string   `toml:"token_url"`
		ClientID    string   `toml:"client_id"`
		Scope       string   `toml:"scope"`
		From        string   `toml:"from"`
		To          []string `toml:"to"`
	} `toml:"email"`
}

func (n notifySettings) config(publicURL string) notify.Config {
	email := n.Email
	return notify.Config{
		Webhook:     webhook.Config{URL: n.URL, Timeout: n.Timeout.Duration},
		GiveUpAfter: n.GiveUpAfter.Duration, PublicURL: publicURL,
		Email: mail.Config{
			Host: email.Host, Port: email.Port, ImplicitTLS: email.ImplicitTLS, Username: email.Username,
			OAuth: mail.OAuth{TokenURL: email.TokenURL, ClientID: email.ClientID, Scope: email.Scope},
			From:  email.From, To: email.To, Timeout: n.Timeout.Duration,
		},
	}
}

func (n notifySettings) check(p *problems) {
	p.address("notify.url", n.URL)
	p.lasting("notify.timeout", n.Timeout, time.Millisecond, 10*time.Minute)
	p.lasting("notify.give_up_after", n.GiveUpAfter, time.Second, 30*day)
	p.between("notify.email.port", n.Email.Port, 1, 65535)
	p.address("notify.email.token_url", n.Email.TokenURL)
	if n.Email.Host != "" || n.Email.TokenURL != "" || n.Email.From != "" || len(n.Email.To) > 0 {
		_, err := mail.New(n.config("").Email)
		p.unless(err == nil, "%w", err)
	}
}

// mailURL gives the mail server in the form in which other services have their address.
func mailURL(config mail.Config) string {
	if config.Host == "" {
		return ""
	}
	return "smtp://" + net.JoinHostPort(config.Host, "")
}
