package web

import (
	"bytes"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"payrecon/recon"
)

func TestASignedVersionHasASignOffSheetAndKeepsItsFile(t *testing.T) {
	t.Parallel()
	b := newBank(t).loadWeek().report()
	first, second := b.user("first", recon.Preparer), b.user("second", recon.Approver)
	issued := first.get("/reports/1/download").body
	first.get("/reports/1").lacks("sign-off sheet")
	first.get("/reports/1/signoff").is(http.StatusUnprocessableEntity, "Nobody has signed version 1")
	first.post("/reports/1/sign", "as", "preparer")
	second.post("/reports/1/sign", "as", "reviewer").is(http.StatusOK, "Download the sign-off sheet")
	first.get("/reports/1/signoff?format=csv").is(http.StatusUnprocessableEntity, "comes as xlsx")

	book := must(excelize.OpenReader(bytes.NewReader(first.get("/reports/1/signoff").is(http.StatusOK).body)))
	defer book.Close()
	shown := fmt.Sprint(must(book.GetRows("Sign-off")))
	for _, want := range []string{"Version 1 is signed.", "Prepared by first  2026-05-28 09:00 EDT", "Reviewed by second"} {
		if !strings.Contains(shown, want) {
			t.Errorf("the sheet lacks %q: %s", want, shown)
		}
	}
	if !slices.Contains(b.audit(), "first|download|sign-off sheet of version 1") {
		t.Errorf("the audit log has %q", b.audit())
	}
	if !bytes.Equal(first.get("/reports/1/download").body, issued) {
		t.Error("the issued file has changed")
	}
}
