package mail

import (
	"fmt"
	"regexp"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	gomail "github.com/wneessen/go-mail"

	"payrecon/recon"
)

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
func (c *Client) compose(m Message) (*gomail.Msg, error) {
	switch {
	case len(m.ID) > maxIDBytes || !messageID.MatchString(m.ID):
		return nil, fmt.Errorf("a mail's id must be 1 to %d letters, digits, hyphens and dots", maxIDBytes)
	case strings.ContainsFunc(m.Subject, unicode.IsControl), !utf8.ValidString(m.Subject), utf8.RuneCountInString(m.Subject) > maxSubjectRunes:
		return nil, fmt.Errorf("a mail's subject must be one line of at most %d characters", maxSubjectRunes)
	case len(m.Body) > maxBodyBytes:
		return nil, fmt.Errorf("a mail's body is over the limit of %d MiB", maxBodyBytes>>20)
	}
	msg := gomail.NewMsg(gomail.WithNoDefaultUserAgent())
	msg.FromMailAddress(c.from)
	msg.ToMailAddress(c.to...)
	// go-mail could fold a run of spaces into a blank line, where some readers end the headers.
	msg.Subject(recon.OneLine(m.Subject))
	msg.SetDateWithValue(m.Date)
	msg.SetMessageIDWithValue(m.ID + "@" + c.domain())
	msg.SetGenHeader("Auto-Submitted", "auto-generated")
	msg.SetBodyString(gomail.TypeTextPlain, m.Body)
	return msg, nil
}

func (c *Client) domain() string {
	return c.from.Address[strings.LastIndexByte(c.from.Address, '@')+1:]
}
