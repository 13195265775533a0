package web

import (
	"html"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"payrecon/exporters"
	"payrecon/jobs/internal/publish"
	"payrecon/recon"
	"payrecon/sql/ops"
)

var (
	links      = regexp.MustCompile(`<a [^>]*href="(/[^"#]*)`)
	postForms  = regexp.MustCompile(`(?s)<form [^>]*method="post"[^>]*>.*?</form>`)
	formAction = regexp.MustCompile(`action="([^"]*)"`)
	folded     = regexp.MustCompile(`(?s)<details class="operator">.*?</details>`)
)

var routeTable = func() *http.ServeMux {
	mux := http.NewServeMux()
	for _, r := range routes() {
		mux.Handle(r.pattern, http.NotFoundHandler())
	}
	return mux
}()

func routeOf(method, address string) route {
	_, pattern := routeTable.Handler(&http.Request{Method: method, URL: must(url.Parse(html.UnescapeString(address)))})
	return routes()[slices.IndexFunc(routes(), func(r route) bool { return r.pattern == pattern })]
}

// everyPage gets each route that a role may, and one of each kind of page that those link to.
func (u *browser) everyPage(role recon.Role, more ...string) map[string]page {
	pages, seen := map[string]page{}, map[string]bool{}
	var queue []string
	for _, r := range routes() {
		if path, is := strings.CutPrefix(r.pattern, "GET "); is && r.role != "" && role.Includes(r.role) {
			queue = append(queue, regexp.MustCompile(`\{\w+\}`).ReplaceAllString(strings.TrimSuffix(path, "{$}"), "1"))
		}
	}
	for queue = append(queue, more...); len(queue) > 0; queue = queue[1:] {
		address := queue[0]
		query := must(url.Parse(address)).Query()
		kind := routeOf(http.MethodGet, address).pattern + query.Get("view")
		if slices.Contains(more, address) {
			kind = address
		}
		if seen[kind] {
			continue
		}
		seen[kind] = true
		if p := u.get(address); strings.HasPrefix(p.header.Get("Content-Type"), "text/html") {
			if p.status >= http.StatusInternalServerError {
				u.Errorf("%s: %s", address, p.text())
			}
			pages[address] = p
			for _, link := range links.FindAllSubmatch(p.body, -1) {
				queue = append(queue, html.UnescapeString(string(link[1])))
			}
		}
	}
	return pages
}

func (b *bank) ran(stage string, result ops.RunResult, message string) {
	run := must(b.Ops.BeginRun(b.Context(), "20260528T020000-0123456789ab", stage, b.Clock()))
	run.Result, run.Message, run.EndedAt = result, message, b.Clock()
	b.check(b.Ops.EndRun(b.Context(), run))
}

// busy gives the pages the most to show: a report, a seven-figure amount, a proposal with a long word in it, and stages that failed and succeeded.
func (b *bank) busy() {
	b.loadWeek().loadLedger("post_date,account,amount,type,posting_id\n2026-05-21,60606060,9876543.21,D,LARGE\n")
	must(b.Publish().Report(b.Context(), publish.Request{Days: week.Including(week.From - 1), Format: exporters.XLSX}))
	b.ran("ledger", ops.Failed, "no column for amount. Name the bank's own headers in [ledger.columns]")
	b.ran("pull", ops.Succeeded, "")
	b.user("a.preparer.with.a.long.name@bank.example", recon.Preparer).explain("PAY-0021").is(http.StatusOK)
}

var busyPages = []string{"/payments?id=PAY-0021", "/payments?id=PAY-0001", "/payments?id=LARGE", "/payments?id=" + strings.Repeat("W", 60)}

func TestEveryPageFitsEveryScreen(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	u := b.newTab()
	u.open("/signin", "Sign in")
	u.fits("signin")
	if faults := u.faultsOf([]byte(`<!doctype html><main><p class="tight">` + strings.Repeat("wide ", 12))); len(faults) == 0 ||
		slices.ContainsFunc(faults, func(fault string) bool { return !strings.HasPrefix(fault, "at 320 px") }) {
		t.Errorf("a line that is too long for a phone gives %q", faults)
	}
	crawler := b.user("ann", recon.Approver)
	u.signIn("ann")
	checked := map[string]bool{}
	visit := func(state string, more ...string) {
		for address, p := range crawler.everyPage(recon.Approver, more...) {
			if checked[p.text()] {
				continue
			}
			checked[p.text()] = true
			if faults := u.faultsOf(p.body); len(faults) > 0 {
				t.Errorf("%s, %s: %s", address, state, strings.Join(faults, "; "))
			}
			if os.Getenv("PAYRECON_SCREENSHOTS") != "" {
				u.open(address, "")
				u.fits(state + regexp.MustCompile(`\W+`).ReplaceAllString(address, "_"))
			}
		}
	}
	visit("empty")
	b.busy()
	visit("full", busyPages...)

	// The keyboard goes down the list with a row selected, and the decisions hide neither that row nor much else.
	u.open("/exceptions", "PAY-0021")
	u.do(press("[name=target]", " "))
	for _, size := range screens {
		u.resize(size[0], size[1])
		if faults := evaluate[[]string](u, coveredRows); len(faults) > 0 {
			t.Errorf("at %d px: %q", size[0], faults)
		}
	}
	u.fits("selected")

	u.resize(320, 568)
	u.do(press(".menu", " "))
	u.shoot("menu")
	u.follow("/runs", "Loading the ledger did not finish")
}

const coveredRows = `(() => {
	const faults = [], floating = [...document.querySelectorAll("#list > *")].filter(e => getComputedStyle(e).position === "sticky");
	if (floating.length !== 1) return ["one thing should follow the window, not " + floating.length];
	document.activeElement.blur();
	scrollTo(0, 0);
	for (const box of document.querySelectorAll("tbody [type=checkbox]")) {
		box.focus();
		const over = floating[0].getBoundingClientRect(), row = box.closest("tr");
		if (over.height > innerHeight / 3) return ["the decisions take " + over.height + " px"];
		if (over.top < (floating[0].matches(".decide") ? row : row.querySelector("th")).getBoundingClientRect().bottom) faults.push(row.id + " is covered");
	}
	return faults;
})()`

func TestNoPageOffersARoleWhatItCannotDoOrUsesTheOperatorsWords(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	people := map[recon.Role]*browser{recon.Viewer: b.user("vic", recon.Viewer), recon.Preparer: b.user("pat", recon.Preparer)}
	visit := func() {
		for role, u := range people {
			for address, p := range u.everyPage(role, busyPages...) {
				offer := func(method, to string) {
					if r := routeOf(method, to); r.pattern == "/" || r.role != "" && !role.Includes(r.role) {
						t.Errorf("%s offers a %s %s %s", address, role, method, to)
					}
				}
				for _, link := range links.FindAllSubmatch(p.body, -1) {
					offer(http.MethodGet, string(link[1]))
				}
				for _, form := range postForms.FindAll(p.body, -1) {
					if strings.Contains(string(form), "<button") {
						offer(http.MethodPost, string(formAction.FindSubmatch(form)[1]))
					}
				}
				p.lacks("Awaiting your approval", "Awaiting my approval", "Sign as reviewer")
				if regexp.MustCompile(`<button[^>]*>Approve`).Match(p.body) {
					t.Errorf("%s offers a %s to approve", address, role)
				}
				p.body = folded.ReplaceAll(p.body, nil)
				if word := operatorsWords.FindString(p.text()); word != "" {
					t.Errorf("%s says %q: %s", address, word, p.text())
				}
			}
		}
	}
	visit()
	b.busy()
	visit()

	people[recon.Viewer].get("/").lacks("Review and sign")
	people[recon.Preparer].get("/").is(http.StatusOK, "Review and sign")
	people[recon.Preparer].post("/reports/1/sign", "as", "preparer").is(http.StatusOK)
	people[recon.Preparer].get("/").lacks("Review and sign")
}

func TestANewInstallSaysWhatIsMissingAndWhoCanLoadIt(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	viewer, preparer := b.user("vic", recon.Viewer), b.user("pat", recon.Preparer)
	paths := []string{"/", "/runs", "/exceptions", "/reports"}
	for _, path := range paths {
		viewer.get(path).is(http.StatusOK, "What the core posted Missing A preparer can upload it", "Missing An operator connects PayCenter").lacks("You can")
		preparer.get(path).is(http.StatusOK, "What the core posted Missing You can upload it")
	}
	b.loadWeek()
	viewer.get("/").is(http.StatusOK, "asked to send Loaded", "each payment Loaded May", "core posted Loaded May", "its record Optional").lacks("Missing")
	b.report()
	for _, path := range paths {
		viewer.get(path).lacks("Before the first report")
	}
}

func TestAFailedStageGivesItsRemedyUntilItSucceeds(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	u := b.user("vic", recon.Viewer)
	b.ran("pull", ops.Failed, "ees.url is not set")
	u.get("/").is(http.StatusOK, "Fetching events did not finish. Reports are incomplete until it succeeds")
	u.get("/runs").is(http.StatusOK, stageWords["pull"].Remedy, "the address for events is not set", "For the operator")

	b.ran("pull", ops.Succeeded, "")
	b.ran("report", ops.Succeeded, "/srv/reports/week-v1.xlsx")
	u.get("/runs").is(http.StatusOK, "Issued week-v1.xlsx").lacks(stageWords["pull"].Remedy, "/srv")
}

func TestAnErrorIsSaidOnce(t *testing.T) {
	t.Parallel()
	b := newBank(t).loadWeek().report()
	u := b.user("pat", recon.Preparer)
	u.post("/reports/1/sign", "as", "preparer").is(http.StatusOK)
	for message, p := range map[string]page{
		"There is no such page": u.get("/nowhere"),
		"needs the approver":    u.post("/corrections"),
		"someone else must":     u.post("/reports/1/sign", "as", "reviewer"),
		"password is wrong":     b.stranger().signIn("pat", "not the password"),
	} {
		if n := strings.Count(p.text(), message); n != 1 {
			t.Errorf("%q is said %d times: %s", message, n, p.text())
		}
	}
}
