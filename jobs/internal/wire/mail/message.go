package mail

import (
	"bytes"
	"errors"
	"fmt"
	"mime"
	"mime/quotedprintable"
	"regexp"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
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
