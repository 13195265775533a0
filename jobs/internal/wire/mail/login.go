package mail

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/wneessen/go-mail/smtp"
	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"
)

// DefaultScope is that of Microsoft 365.
const DefaultScope = "https://outlook.office365.com/.default"

// OAuth is a client that gets tokens by its own credentials, and logs in with them by XOAUTH2.
type OAuth struct{ TokenURL, ClientID, Secret, Scope string }

// tokenClient follows no redirect, which would post the secret elsewhere.
var tokenClient = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

func (c *Client) usesOAuth() bool { return c.config.OAuth.TokenURL != "" }

// secret is the password, or a new token. Mails are too few for a token to be worth keeping.
func (c *Client) secret(ctx context.Context) (string, error) {
	if !c.usesOAuth() {
		return c.config.Password, nil
	}
	o := c.config.OAuth
	grant := clientcredentials.Config{
		TokenURL: o.TokenURL, ClientID: o.ClientID, ClientSecret: o.Secret, Scopes: strings.Fields(o.Scope), AuthStyle: oauth2.AuthStyleInParams,
	}
	token, err := grant.Token(context.WithValue(ctx, oauth2.HTTPClient, tokenClient))
	if err != nil {
		return "", tokenRefused(err)
	}
	return token.AccessToken, nil
}

func (c *Client) logIn(server *smtp.Client, secret string) error {
	user, host := c.config.Username, c.config.Host
	if user == "" {
		return nil
	}
	// Loopback gets STARTTLS only if the login needs it, since a local relay seldom has a certificate that could be checked.
	_, secure := server.TLSConnectionState()
	if offered, _ := server.Extension("STARTTLS"); offered && !secure && len(mechanisms(server)) == 0 {
		if err := server.StartTLS(c.tls()); err != nil {
			return err
		}
	}
	var method smtp.Auth
	switch offered := mechanisms(server); {
	case len(offered) == 0:
		return fmt.Errorf("it offers no login: leave %susername out", table)
	case c.usesOAuth() && slices.Contains(offered, "XOAUTH2"):
		method = smtp.XOAuth2Auth(user, secret)
	case c.usesOAuth():
		return fmt.Errorf("it offers no login by XOAUTH2: leave %stoken_url and client_id out, and use a password", table)
	case slices.Contains(offered, "PLAIN"):
		method = smtp.PlainAuth("", user, secret, host, c.local)
	case slices.Contains(offered, "LOGIN"):
		method = smtp.LoginAuth(user, secret, host, c.local)
	case slices.Contains(offered, "XOAUTH2"):
		return errors.New(passwordsOff)
	default:
		return fmt.Errorf("it offers no login by PLAIN, LOGIN or XOAUTH2: leave %susername out", table)
	}
	if err := server.Auth(method); err != nil {
		return c.loginRefused(err)
	}
	return nil
}

func mechanisms(server *smtp.Client) []string {
	_, offered := server.Extension("AUTH")
	return strings.Fields(strings.ToUpper(offered))
}
