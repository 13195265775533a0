package exporters

import (
	"errors"
	"io"
	"strings"
	"testing"

	"payrecon/recon"
)

func TestWriteAudit(t *testing.T) {
	entries := func(write func(recon.ManualAction)) error {
		write(recon.ManualAction{At: issuedAt, Actor: "preparer", Action: "cancel", Subject: "PAY-1", Reason: "Asked, \"twice\"\nby phone"})
		write(recon.ManualAction{At: issuedAt.UTC(), Actor: "@a", Action: "+b", Subject: "-c", Reason: "=d"})
		return nil
	}
	const want = `at,actor,action,subject,reason
2026-05-28T06:00:00-04:00,preparer,cancel,PAY-1,"Asked, ""twice""
by phone"
2026-05-28T10:00:00Z,'@a,'+b,'-c,'=d
`
	var out strings.Builder
	if err := WriteAudit(&out, entries); err != nil || out.String() != want {
		t.Errorf("got %v and:\n%s", err, &out)
	}
	if err := WriteAudit(brokenWriter{}, entries); !errors.Is(err, errBroken) {
		t.Errorf("a failing writer gave %v", err)
	}
	if err := WriteAudit(io.Discard, func(func(recon.ManualAction)) error { return errBroken }); !errors.Is(err, errBroken) {
		t.Errorf("failing entries gave %v", err)
	}
}
