package ingest

import (
	"context"
	"errors"
	"io"
	"regexp"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"payrecon/jobs/internal/wire/bai2"
	"payrecon/jobs/internal/wire/bankfile"
	"payrecon/jobs/internal/wire/camt"
)

// startBytes leaves room for a signed envelope ahead of a camt document.
const startBytes = 1 << 20

var (
	bai2Start = regexp.MustCompile(`^\s*01,`)
	xmlStart  = regexp.MustCompile(`^\s*<`)
	// camtSign tells camt from the web pages and XML that spreadsheets save, which have advice of their own.
	camtSign = regexp.MustCompile(`[:<]Document\b|\bcamt\.05`)

	errNotBankFile = errors.New("it is neither camt, which is XML, nor BAI2, which starts with an 01 record. " +
		"Unpack a zip or gzip first, and check a table with `statement import --dry-run`")
)

// start is the first of the text. A failure to read it comes up again with the next reading.
func (in *Input) start() []byte {
	text, _ := io.ReadAll(io.LimitReader(transform.NewReader(in.reader(), unicode.BOMOverride(transform.Nop)), startBytes))
	return text
}

// isBankFile reports whether the content is camt or BAI2.
func (in *Input) isBankFile() bool {
	start := in.start()
	return bai2Start.Match(start) || xmlStart.Match(start) && camtSign.Match(start)
}

// ReadBankFile reads camt or BAI2, whichever the content is.
func (in *Input) ReadBankFile(ctx context.Context, visit bankfile.Visit) (*bankfile.File, error) {
	content := untilDone{ctx, in.reader()}
	switch start := in.start(); {
	case len(start) == 0:
		return nil, errors.New("it is empty")
	case bai2Start.Match(start):
		return bai2.Read(content, visit)
	case xmlStart.Match(start):
		return camt.Read(content, visit)
	default:
		return nil, errNotBankFile
	}
}

// untilDone lets a long reading be stopped.
type untilDone struct {
	ctx     context.Context
	content io.Reader
}

func (u untilDone) Read(p []byte) (int, error) {
	if err := u.ctx.Err(); err != nil {
		return 0, err
	}
	return u.content.Read(p)
}
