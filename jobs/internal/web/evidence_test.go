package web

import (
	"archive/zip"
	"bytes"
	"context"
	"crypto/sha256"
	"database/sql"
	"fmt"
	"io"
	"io/fs"
	"mime/multipart"
	"net/http"
	"strings"
	"testing"

	"payrecon/jobs/internal/publish"
	"payrecon/recon"
	"payrecon/recon/report"
	"payrecon/sql/pg"
)

// attach posts a file whether or not the page offers that.
func (u *browser) attach(id, name, content string) page {
	u.Helper()
	e := u.exception(id)
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	u.check(form.WriteField("target", targetOf(e)))
	must(io.WriteString(must(form.CreateFormFile("evidence", name)), content))
	u.check(form.Close())
	return u.send(http.MethodPost, "/payments/evidence?id="+string(e.ID), form.FormDataContentType(), &body)
}

func (u *browser) writeOff(id, note string) page {
	u.Helper()
	return u.decide(id, "explain", "code", "write_off", "note", note).is(http.StatusOK)
}

func TestEvidenceIsSeenByItsApproverKeptAndPacked(t *testing.T) {
	t.Parallel()
	b := newBank(t).loadWeek().report()
	first, second := b.user("first", recon.Approver), b.user("second", recon.Approver)
	const id, name, content = "PAY-0021", `<b>réponse "1".html`, "<html><script>alert(1)</script>"
	hash := fmt.Sprintf("%x", sha256.Sum256([]byte(content)))
	first.writeOff(id, "See the letter")
	unseen := second.get(paymentURL(id)).lacks("Evidence for the approver")
	first.attach(id, name, content).is(http.StatusOK, "Evidence: "+name, "Evidence for the approver")
	second.submit(unseen, "Approve").is(http.StatusUnprocessableEntity, "changed since you saw it")
	first.writeOff(id, "See their letter").is(http.StatusOK, "Evidence: "+name)
	second.get("/").is(http.StatusOK, "Evidence: "+name)
	second.get("/exceptions?view=mine").is(http.StatusOK, "Evidence: "+name)
	second.get("/audit?action=attach").is(http.StatusOK, "first", name, hash)

	file := b.exception(id).Proposal.Evidence[0]
	address := fmt.Sprint("/evidence/", file.ID)
	p := second.get(address).is(http.StatusOK)
	if h := p.header; string(p.body) != content || h.Get("Content-Type") != "application/octet-stream" || h.Get("X-Content-Type-Options") != "nosniff" ||
		!strings.HasPrefix(h.Get("Content-Disposition"), "attachment; filename") {
		t.Errorf("it came as %v: %s", h, p.body)
	}
	b.logged(fmt.Sprint("second|download|evidence ", file.ID))
	openBank(t, b.database, "011000015").user("theirs", recon.Approver).get(address).is(http.StatusNotFound)
	// The ledger's own bytes are stored beside it.
	second.get(fmt.Sprint("/evidence/", must(b.Store.LedgerImports(t.Context()))[0].ID)).is(http.StatusNotFound)
	second.get("/evidence/none").is(http.StatusNotFound)

	second.submit(second.get(paymentURL(id)), "Approve").is(http.StatusOK, "Explained", "Evidence: "+name)
	first.attach(id, "late.txt", "Too late").is(http.StatusUnprocessableEntity)
	var packed bytes.Buffer
	request := publish.PackRequest{Days: week, By: "operator", To: publish.Destination{Out: &packed}, Users: func(context.Context) ([]report.User, error) { return nil, nil }}
	must(b.Publish().Pack(t.Context(), request))
	pack, path := must(zip.NewReader(bytes.NewReader(packed.Bytes()), int64(packed.Len()))), fmt.Sprintf("evidence/%d-_b_r_ponse_1_.html", file.ID)
	for name, want := range map[string]string{path: content, "evidence.csv": hash + ",first,second", "MANIFEST.sha256": hash + "  " + path} {
		if got := string(must(fs.ReadFile(pack, name))); !strings.Contains(got, want) {
			t.Errorf("%s lacks %q: %s", name, want, got)
		}
	}

	first.decide(id, "reopen", "note", "The wrong letter").is(http.StatusOK).lacks("Evidence: ")
	second.get(address).is(http.StatusOK)
	db := must(sql.Open("postgres", b.database))
	defer db.Close()
	more := pg.Packed([]byte("more"))
	must(db.ExecContext(t.Context(), "INSERT INTO payrecon.raw_part VALUES ($1, 1, $2)", file.ID, more))
	second.get(address).is(http.StatusUnprocessableEntity, "no longer has the SHA-256")
	if _, err := b.Publish().Pack(t.Context(), request); err == nil {
		t.Error("altered evidence was packed")
	}
}

func TestEvidenceIsBoundedAndOnlyItsProposers(t *testing.T) {
	t.Parallel()
	b := newBank(t).loadWeek().report()
	first, second := b.user("first", recon.Preparer), b.user("second", recon.Approver)
	const id, refused = "PAY-0022", http.StatusUnprocessableEntity
	first.attach(id, "early.txt", "Early").is(refused, "explain it first")
	first.writeOff(id, "See the letters")
	second.attach(id, "theirs.txt", "Theirs").is(refused, "only they can attach")
	first.decide(id, "attach").is(refused)
	first.attach(id, "", "").is(refused, "Choose a file")
	first.attach(id, "empty.txt", "").is(refused, "The file is empty")
	largest := strings.Repeat("x", recon.MaxEvidenceBytes)
	first.attach(id, "large.txt", largest+"x").is(http.StatusRequestEntityTooLarge, "10 MiB", "See the letters")
	first.attach(id, "largest.txt", largest).is(http.StatusOK)
	if got := first.get(first.get(paymentURL(id)).link("largest.txt")).body; string(got) != largest {
		t.Errorf("%d bytes came back", len(got))
	}
	for i := 1; i < recon.MaxEvidenceFiles; i++ {
		if first.attach(id, "letter.txt", fmt.Sprint(i)).is(http.StatusOK); i == 1 {
			first.attach(id, "copy.txt", "1").is(refused, "attached already")
		}
	}
	first.attach(id, "more.txt", "More").is(refused, "at most 10 files").lacks("Evidence for the approver")
	if log := strings.Join(b.audit(), "\n"); strings.Count(log, "|attach|") != recon.MaxEvidenceFiles {
		t.Errorf("the audit log is:\n%s", log)
	}
	second.decide(id, "decline").is(http.StatusOK)
	second.writeOff(id, "My own").lacks("Evidence: ")
}
