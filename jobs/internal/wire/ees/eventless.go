package ees

import (
	"bytes"
	"net/http"
	"regexp"
	"strings"
)

// maxNoticeBytes is the most that a reply other than a web page may have, and still pass for a notice.
const maxNoticeBytes = 4096

var (
	// searchReplySigns fit a search reply however it is wrapped or escaped.
	searchReplySigns = regexp.MustCompile(`(?i)` + eventName + `|` + dataArrayName + `|` + searchReplyName + `|` + sentName + `|EventUniqueId`)
	// dataSigns fit events in some other form: a tag or a key that names one, a track id, or a line of base64.
	dataSigns = regexp.MustCompile(`(?i)<[\w:]*event|"\w*event\w*"\s*:|Track_?Id|[a-z0-9+/]{60}`)
	webPage   = regexp.MustCompile(`(?is)\A\x{FEFF}?(?:\s|<\?xml[^>]*>|<!--.*?-->)*<(?:!doctype html|html[\s>])`)
)

// isForeign reports whether a reply has nothing of EES about it.
func isForeign(raw []byte) bool { return !searchReplySigns.Match(asUTF8(raw)) }

// isEventless reports whether a foreign reply surely holds no event: it is a web page, or a short
// text with no sign of data.
func isEventless(raw []byte) bool {
	text := asUTF8(raw)
	isText := strings.HasPrefix(http.DetectContentType(text), "text/") && bytes.IndexByte(text, 0) < 0
	return isText && (webPage.Match(text) || len(text) <= maxNoticeBytes && !dataSigns.Match(text))
}
