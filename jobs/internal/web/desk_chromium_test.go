package web

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"payrecon/recon"
)

func TestTwoPeopleWorkTheDeskInABrowser(t *testing.T) {
	t.Parallel()
	b := newBank(t).loadWeek().loadLedger(roundings).loadReturn().report()
	// Only the browser's first window can download.
	first := b.newTab()
	b.check(b.Users.AddUser(t.Context(), b.change("first"), recon.Preparer, password))
	first.open("/", "Sign in")
	first.signIn("first")
	second := first.as("second", recon.Approver)

	first.open("/rules", "No rule has been proposed")
	first.load("would explain the 2 exceptions", write("[name=name]", "Rounding"+kb.Tab+"The core rounds"), write("[name=text]", "rounding"+kb.Tab+".50"+kb.Tab+"1.00"),
		chromedp.SetValue(chromedp.CSS("[name=expires]"), "2026-12-31"), press("[value=propose]", kb.Enter))
	first.open("/returns", "Inferred")
	first.load("Proposed the link", write("[name=note]", "Their letter"), press("[value=link_return]", kb.Enter))
	wrong := importURL(must(b.Store.LedgerImports(t.Context()))[1])
	first.open(wrong, "Withdraw it")
	first.load("awaits a second person", write("[name=note]", "A test file"+kb.Enter))

	letter := filepath.Join(t.TempDir(), "letter from the core's vendor.html")
	const content = "<h1>We round</h1>"
	b.check(os.WriteFile(letter, []byte(content), 0o600))
	first.open(paymentURL("PAY-0021"), "PAY-0021")
	first.load("awaiting a second person", write("#explain [name=note]", "See the letter"), chromedp.SetValue(chromedp.CSS("#explain [name=code]"), "write_off"), press("[value=explain]", kb.Enter))
	first.load("Attached letter", chromedp.SetUploadFiles(chromedp.CSS("[name=evidence]"), []string{letter}), press("#attach button", kb.Enter))
	first.fits("evidence")
	if got := string(must(os.ReadFile(first.download(`a[href^="/evidence/"]`)))); got != content {
		t.Errorf("the evidence came as %q", got)
	}

	second.open("/", "Evidence: letter")
	second.fits("desk-home")
	second.follow(ruleURL("Rounding"), "ROUND-2")
	second.fits("rule")
	second.load("In force", press("[value=approve]", kb.Enter))
	second.open("/returns", "Their letter")
	second.fits("returns-proposed")
	second.load("No link awaits", press("[value=approve_link]", kb.Enter))
	// The proposer changes their mind while the approver has it open.
	second.open(wrong, "A test file")
	second.fits("import")
	first.open(wrong, "A test file")
	first.load("The import stands", press("[value=decline]", kb.Enter))
	second.load("Nothing has been proposed", press("[value=approve]", kb.Enter))
	second.open("/rules", "Rounding")
	second.fits("rules-in-force")
	second.open("/corrections?view=unchecked", "ROUND-3")
	second.fits("corrections-unchecked")
	second.open("/audit", "Approve rule")
	second.fits("audit-full")
}

func TestBalancesInABrowser(t *testing.T) {
	t.Parallel()
	u := unevenBank(t).newTab().as("viewer", recon.Viewer)
	u.open("/balances", "Differs")
	u.fits("balances-proved")
	u.follow("/balances?date=2026-05-12&rail=RTP", "TRACK-LATE")
	u.fits("balance")
}
