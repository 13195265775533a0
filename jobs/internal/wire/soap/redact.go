package soap

import (
	"encoding/xml"
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

const (
	hidden        = "****"
	maxShownRunes = 200
)

// longNumber is five digits or more, which may be an account number, perhaps written in groups.
var longNumber = regexp.MustCompile(`\d([ -]?\d){4,}`)

func (r *Reader) redact(text string) string { return redact(text, r.password) }

// redact makes a server's text fit for a log: one short line, without the password or a long number.
func redact(text, password string) string {
	// Text is trimmed as it is read, so the password may have lost its own outer spaces.
	if password = strings.TrimSpace(password); password != "" {
		var escaped strings.Builder // as in a fault that quotes the request
		_ = xml.EscapeText(&escaped, []byte(password))
		quoted := strconv.Quote(password)
		text = strings.NewReplacer(escaped.String(), hidden, quoted[1:len(quoted)-1], hidden, password, hidden).Replace(text)
	}
	words := strings.FieldsFunc(text, func(c rune) bool { return unicode.IsSpace(c) || !unicode.IsPrint(c) })
	shown := []rune(longNumber.ReplaceAllString(strings.Join(words, " "), hidden))
	if len(shown) > maxShownRunes {
		shown = append(shown[:maxShownRunes], '…')
	}
	return string(shown)
}
