package web

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"payrecon/recon"
)

func TestTwoPeopleLoseNoWorkInABrowser(t *testing.T) {
	t.Parallel()
	held, hold := newHeldWork()
	b := newBank(t, hold).loadWeek().report()
	window := b.newTab()
	first, second := window.as("first", recon.Preparer), window.as("second", recon.Preparer)
	pick := press("#"+string(b.exception("PAY-0021").ID)+" [name=target]", " ")
	first.open("/exceptions", "PAY-0021")
	second.open("/exceptions", "PAY-0021")

	// The second click comes while the first is at work.
	first.do(pick, write("[name=note]", "Called them"))
	go func() { <-held.begun; time.Sleep(500 * time.Millisecond); close(held.proceed) }()
	first.do(chromedp.Evaluate[chromedp.Void](`{
		const button = document.querySelector("[value=assign]"); button.click(); setTimeout(() => button.click(), 200); }`), chromedp.WaitVisible(chromedp.CSS(".banner")))
	first.shows("Assigned 1 exception")
	if calls := held.calls.Load(); calls != 1 {
		t.Errorf("a double click took %d decisions", calls)
	}

	second.load("assigned to first after you saw it", pick, write("[name=note]", "I will take it"), press("[value=assign]", kb.Enter))
	second.load("PAY-0021", press("[name=select][value=all]", kb.Enter))
	second.do(pick)
	second.load("PAY-0021", press("[name=taken_up]", kb.Enter)) // which decides nothing, and selects nothing
	b.elapsed.Add(int64(DefaultSessionLifetime))
	second.load("not signed in any more", press("[value=assign]", kb.Enter))
	second.signIn("second")
	second.shows("Nothing has been saved yet")
	second.fits("exceptions-draft")
	if note := evaluate[string](second, `document.querySelector("[name=note]").value`); note != "I will take it" {
		t.Errorf("the note is %q", note)
	}
	second.load("Assigned 14 exceptions", press("[value=assign]", kb.Enter))
	if owner := b.exception("PAY-0021").Owner; owner != "first" {
		t.Errorf("it is %s's", owner)
	}

	second.open("/reports", "Upload a file")
	second.load("Checked, and not loaded yet", chromedp.SetUploadFiles(chromedp.CSS("[name=file]"), []string{must(filepath.Abs("../../cli/testdata/week/ledger.csv"))}),
		press("[name=dry_run]", " "), press("#upload button", kb.Enter))
	second.fits("reports-checked")
	second.load("0 new", press("#upload button", kb.Enter))
}
