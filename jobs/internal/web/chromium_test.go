package web

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/xuri/excelize/v2"

	"payrecon/recon"
)

// stepPatience is how long the browser has to start, or to do one step.
const stepPatience = 30 * time.Second

// tab is a headless Chromium on a bank's pages.
type tab struct {
	*bank
	ctx context.Context
	// watchdog ends ctx, and with it the browser, unless another step begins in time.
	watchdog *time.Timer
}

func findChromium(t *testing.T) string {
	t.Helper()
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome", "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	const missing = "this test needs Chromium or Chrome on PATH (Debian: apt-get install chromium)"
	if os.Getenv("PAYRECON_REQUIRE_BROWSER") == "1" {
		t.Fatal(missing + ", and PAYRECON_REQUIRE_BROWSER is 1")
	}
	t.Skip(missing)
	return ""
}

func openTab(b *bank, chromium string) tab {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(chromium), chromedp.DisableGPU, chromedp.WindowSize(1280, 900),
		chromedp.StartTimeout(stepPatience), chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true),
		// Even without a screen, each window would load the address bar's pop-ups, which cost more than our pages.
		chromedp.Flag("disable-features", "Translate,WebUIOmniboxPopup,WebUIOmniboxAimPopup"),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	// Chromium keeps crash reports and caches outside its profile.
	home := b.TempDir()
	options = append(options, chromedp.Env("XDG_CONFIG_HOME="+home, "XDG_CACHE_HOME="+home))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	// The test's own context ends before its cleanup, which lets the browser close in order.
	ctx, giveUp := context.WithCancel(context.WithoutCancel(b.Context()))
	watchdog := time.AfterFunc(stepPatience, giveUp)
	ctx, removeProfile := chromedp.NewExecAllocator(ctx, options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	b.Cleanup(func() { _ = chromedp.Cancel(ctx); closeTab(); removeProfile(); watchdog.Stop(); giveUp() })
	return tab{b, ctx, watchdog}
}

// newTab starts a browser that nobody has signed in to.
func (b *bank) newTab() tab {
	b.Helper()
	t := openTab(b, findChromium(b.T))
	t.do()
	return t
}

// as adds a user, and signs them in to a window with cookies of its own. Any number can work at once.
func (t tab) as(name string, role recon.Role) tab {
	t.Helper()
	t.check(t.Users.AddUser(t.Context(), t.change(name), role, password))
	ctx, closeWindow := chromedp.NewContext(t.ctx, chromedp.WithNewBrowserContext())
	t.Cleanup(closeWindow)
	t.ctx = ctx
	t.resize(1280, 900)
	t.open("/", "Sign in")
	t.signIn(name)
	return t
}

// open goes to a path, and checks that it shows a text.
func (t tab) open(path, want string) {
	t.Helper()
	t.load(want, chromedp.Navigate(t.url+path))
}

func (t tab) resize(width, height int64) {
	t.Helper()
	t.do(chromedp.EmulateViewport(width, height))
}

// shoot saves the whole page as NAME-WIDTH.png in the folder that PAYRECON_SCREENSHOTS names, if any.
func (t tab) shoot(name string) {
	t.Helper()
	if dir := os.Getenv("PAYRECON_SCREENSHOTS"); dir != "" {
		file := fmt.Sprintf("%s-%d.png", name, evaluate[int](t, "innerWidth"))
		t.check(os.WriteFile(filepath.Join(dir, file), must(chromedp.Run(t.step(), chromedp.FullScreenshot(100))), 0o600))
	}
}

func evaluate[T any](t tab, script string) T {
	t.Helper()
	value, err := chromedp.Run(t.step(), chromedp.Evaluate[T](script))
	t.check(err)
	return value
}

// screens are a small phone, a laptop at 200% zoom, the narrowest window that keeps its tables, and a laptop.
var screens = [][2]int64{{320, 568}, {640, 360}, {1060, 700}, {1280, 900}}

// fits checks the page, as it now is, on each of the screens.
func (t tab) fits(name string) {
	t.Helper()
	for _, size := range screens {
		t.resize(size[0], size[1])
		if faults := evaluate[[]string](t, layoutFaults+"(document)"); len(faults) > 0 {
			t.Errorf("%s at %d px: %s", name, size[0], strings.Join(faults, "; "))
		}
		t.shoot(name)
	}
}

// faultsOf lays out a page on each of the screens. That takes a fraction of the time of opening it and resizing the window.
func (t tab) faultsOf(body []byte) []string {
	t.Helper()
	return evaluate[[]string](t, fmt.Sprintf("%s(%s, %s, %s)", inFrame, must(json.Marshal(string(body))), must(json.Marshal(screens)), layoutFaults))
}

var (
	//go:embed testdata/layout_faults.js
	layoutFaults string
	//go:embed testdata/in_frame.js
	inFrame string
)

// step gives the context for the next step.
func (t tab) step() context.Context {
	t.watchdog.Reset(stepPatience)
	return t.ctx
}

func (t tab) do(steps ...chromedp.Action[chromedp.Void]) {
	t.Helper()
	t.check(chromedp.Do(t.step(), steps...))
}

// load does steps that lead to another page, and checks that it shows a text.
func (t tab) load(want string, steps ...chromedp.Action[chromedp.Void]) {
	t.Helper()
	_, err := chromedp.RunResponse(t.step(), steps...)
	t.check(err)
	t.shows(want)
}

func (t tab) shows(want string) {
	t.Helper()
	text, err := chromedp.Run(t.step(), chromedp.Text(chromedp.CSS("main")))
	if t.check(err); !strings.Contains(oneLine(text), want) {
		t.Fatalf("the page lacks %q: %s", want, text)
	}
}

// press and write use the keyboard alone.
func press(selector, key string) chromedp.Action[chromedp.Void] {
	return chromedp.Steps(chromedp.Focus(chromedp.CSS(selector)), chromedp.KeyEvent(key))
}

func write(selector, text string) chromedp.Action[chromedp.Void] {
	return chromedp.SendKeys(chromedp.CSS(selector), text)
}

func (t tab) signIn(name string) {
	t.Helper()
	t.load("", write("[name=name]", name+kb.Tab+password+kb.Enter))
	t.do(chromedp.WaitReady(chromedp.CSS(".who")))
}

func (t tab) follow(href, want string) {
	t.Helper()
	t.load(want, press(`a[href="`+href+`"]`, kb.Enter))
}

func (t tab) download(selector string) string {
	t.Helper()
	dir, progress := t.TempDir(), chromedp.Events(t.ctx, cdpbrowser.DownloadProgress)
	must(chromedp.Call(t.ctx, cdpbrowser.SetDownloadBehavior, cdpbrowser.SetDownloadBehaviorParams{
		Behavior: cdpbrowser.SetDownloadBehaviorBehaviorAllowAndName, DownloadPath: dir, EventsEnabled: new(true),
	}))
	t.do(press(selector, kb.Enter))
	for event, err := range progress {
		if t.check(err); event.State != cdpbrowser.DownloadProgressStateInProgress {
			return filepath.Join(dir, event.GUID)
		}
	}
	return ""
}

func TestFinancesMorningInABrowser(t *testing.T) {
	t.Parallel()
	b := newBank(t).loadWeek()
	for _, name := range []string{"first", "second"} {
		b.check(b.Users.AddUser(t.Context(), b.change(name), recon.Approver, password))
	}
	u := b.newTab()
	u.open("/", "Sign in")
	u.signIn("first")

	u.follow("/reports", "No report has been issued")
	u.do(chromedp.SetValue(chromedp.CSS("#rerun [name=from]"), "2026-05-22"), press("#rerun button", kb.Enter))
	u.do(chromedp.WaitVisible(chromedp.ID("download")), chromedp.WaitVisible(chromedp.CSS("footer")))
	u.shows("15 open exceptions")

	workbook := must(excelize.OpenFile(u.download("#download")))
	defer workbook.Close()
	rows := must(workbook.GetRows("Exceptions", excelize.Options{RawCellValue: true}))
	e := b.exception("PAY-0021")
	listed := slices.DeleteFunc(rows, func(row []string) bool {
		return !slices.ContainsFunc(row, func(cell string) bool { return len(cell) == len(e.ID) && cell[0] == 'X' })
	})
	at := slices.IndexFunc(listed, func(row []string) bool { return slices.Contains(row, "PAY-0021") })
	if len(listed) != 15 || at < 0 || !slices.Contains(listed[at], e.Reason) || !slices.Contains(listed[at], "3291.88") {
		t.Fatalf("the Exceptions sheet has %q", listed)
	}

	pick := press("#"+string(e.ID)+" [name=target]", " ")
	u.follow("/exceptions", "PAY-0021")
	// Enter in the note must not take a decision.
	u.load("Proposed the explanation for 1 exception", pick, write("[name=note]", "Posted the difference"+kb.Enter+kb.Tab+"Corr"), press("[value=explain]", kb.Enter))
	u.load("You proposed it, so someone else must approve it", pick, press("[value=approve]", kb.Enter))
	u.follow("/reports", "Not signed")
	u.follow("/reports/1", "Sign as preparer")
	u.load("someone else must review it", press("#signoff button", kb.Enter))
	u.load("Sign in", press(`[action="/signout"] button`, kb.Enter))

	u.signIn("second")
	u.follow(paymentURL(e.ID), "Corrected in core: Posted the difference")
	u.load("Approved by second", press("[value=approve]", kb.Enter))
	u.follow("/", "Version 1, prepared by first")
	u.follow("/reports/1", "Sign as reviewer")
	u.load("You signed version 1 as its reviewer", press("#signoff button", kb.Enter))
	u.follow("/reports", "Signed by first and second")
}
