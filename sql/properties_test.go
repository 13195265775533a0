package sql_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"payrecon/recon"
	"payrecon/recon/report"
	"payrecon/sql/storetest"
)

// world feeds a store, and keeps the same facts in memory for recon to judge afresh. Its
// identifiers come from small pools, so that they collide in every way that they can.
type world struct {
	// settingsOf has those of each report, by its version.
	settingsOf map[int]string
	lastDays   recon.Range
	*bank
	t         *rapid.T
	transfers map[int]recon.Transfer
	events    []recon.Event
	postings  map[recon.ItemKey]recon.Posting
	ledgers   [][]recon.Posting
	covered   recon.Days
	// crowd counts the payments that came in crowds.
	crowd        int
	crowdedFiles recon.Cents
}

// inWorlds gives each case an institution of its own, so the earlier cases' facts are there to be confused with.
func inWorlds(t *testing.T, changeSettings bool, verify func(*world), moreSteps ...func(*world)) {
	url, cases := storetest.URL(t), 0
	rapid.Check(t, func(t *rapid.T) {
		cases++
		rules := testRules()
		rules.Institution.Environment, rules.Reading.InstID = fmt.Sprint("case-", cases), fmt.Sprint("inst-", cases)
		w := &world{bank: openBank(t, url, rules), t: t, transfers: map[int]recon.Transfer{}}
		steps := []func(){w.addObservations, w.addEvents, w.addLedger, w.addTransfers, w.addEvents, w.addObservations, w.checkAReport, w.addLedger, w.retractALedger, w.addRoutinePayment, w.addRoutinePayment}
		if changeSettings {
			steps = append(steps, w.changeASetting, w.checkAReport)
		}
		for _, step := range moreSteps {
			steps = append(steps, func() { step(w) })
		}
		for range rapid.IntRange(6, 14).Draw(t, "steps") {
			steps[rapid.IntRange(0, 1<<20).Draw(t, "step")%len(steps)]()
		}
		verify(w)
	})
}

func TestAnyOrderChunkingAndRepetitionOfFactsEqualsJudgingThemAfresh(t *testing.T) {
	t.Parallel()
	inWorlds(t, true, (*world).checkAfresh)
}

func TestIdentifiersThatComeToBeCommonAndCeaseToEqualJudgingAfresh(t *testing.T) {
	t.Parallel()
	crowds := []func(*world){(*world).addCrowdOfPayments, (*world).addCrowdOfPostings, (*world).thinTheCrowd, (*world).retractALedger}
	inWorlds(t, true, (*world).checkAfresh, slices.Repeat(crowds, 3)...)
}

func (w *world) checkAfresh() {
	var want []string
	for _, it := range w.DB.Rules.Group(w.facts()) {
		if s := it.Status; it.Transfer != nil {
			want = append(want, strings.TrimSpace(fmt.Sprintln(it.BusinessID(), s.Submission, s.Outcome, s.Funds, it.TrackID())))
		}
	}
	slices.Sort(want)
	equal(w.t, "statuses", w.statuses(), want)
	w.checkListed()
	w.checkAReport()
	w.checkAReport()
}

func TestEveryFactLandsInExactlyOneItem(t *testing.T) {
	t.Parallel()
	inWorlds(t, false, func(w *world) {
		report := w.report(week)
		requests, postings, ids := 0, 0, map[recon.ExceptionID]bool{}
		shared := false
		for _, line := range report.items() {
			if ids[line.ID] = true; line.Request != nil {
				requests++
			}
			if line.Ledger != nil {
				postings, shared = postings+line.Ledger.Postings, shared || slices.Contains(line.Ledger.TiedBy, recon.ByShare)
			}
		}
		if shared {
			// Each payment that a posting names shows a part of it. The proof holds the parts to the whole.
			postings = min(postings, len(w.postings))
		}
		events := map[recon.Digest]bool{}
		for _, e := range w.events {
			if w.DB.Rules.Owns(&e) {
				events[e.Digest] = true
			}
		}
		equal(w.t, "requests, postings, events and items",
			[]int{requests, postings, report.Inputs.Events, report.Summary.Items},
			[]int{len(w.transfers), len(w.postings), len(events), len(ids)})
		equal(w.t, "balanced", report.Balanced(), true)
	})
}

func oneOf[T any](w *world, choices ...T) T { return rapid.SampledFrom(choices).Draw(w.t, "choice") }

func (w *world) anyTrackID() recon.TrackID {
	return oneOf[recon.TrackID](w, "trk-1", "trk-2", "", "trk-3", "TRK-1", "0")
}

func (w *world) anyRequestID() recon.RequestID {
	return oneOf(w, "", w.requestID(1), w.requestID(2), w.requestID(3), "req-9", "none")
}

func (w *world) anyReceiptID() recon.ReceiptID {
	return oneOf[recon.ReceiptID](w, "rcpt-1", "", "rcpt-2", "rcpt-3", "RCPT-1", "N/A")
}

func (w *world) anyTime() time.Time {
	return noon.Add(oneOf[time.Duration](w, 0, 8, 13, 24, -24, 100) * time.Hour)
}

func (w *world) addTransfers() { w.addTransfer(oneOf(w, 1, 2, 3), oneOf(w, 1, 2, 3)) }

func (w *world) addTransfer(numbers ...int) {
	var requests []recon.Request
	for _, n := range numbers {
		r := request(n)
		if _, known := w.transfers[n]; !known {
			w.transfers[n] = recon.Transfer{BusinessID: r.BusinessID, RequestID: w.requestID(n), Payment: r.Payment, StagedAt: noon}
		}
		requests = append(requests, r)
	}
	w.admit(requests...)
}

func (w *world) addObservations() {
	n := oneOf(w, 1, 2, 3)
	if _, known := w.transfers[n]; !known {
		w.addTransfer(n)
	}
	transfer, at := w.transfers[n], w.anyTime()
	if at.Before(noon) {
		at = noon
	}
	attempt := recon.Observation{Kind: recon.Attempted, At: at, API: oneOf(w, recon.PIPA, recon.Legacy)}
	attempt.Attempt = 1 + w.DB.Rules.Group(recon.Facts{Transfers: []recon.Transfer{transfer}})[0].Status.Attempts
	answer := func(reply recon.Reply) []recon.Observation {
		return []recon.Observation{attempt, {Kind: recon.Answered, At: at, Attempt: attempt.Attempt, Reply: reply}}
	}
	pending := recon.Details{TrackID: w.anyTrackID(), Status: "Pending"}
	found := recon.Details{
		TrackID: pending.TrackID, Status: oneOf(w, "Accepted", "Rejected", "Pending", "Odd"), Amount: oneOf[recon.Cents](w, 100_00, 0, 90_00),
		ReceiptID: w.anyReceiptID(), ReversalReceiptID: oneOf[recon.ReceiptID](w, "", "rcpt-2"),
	}
	more := oneOf(w,
		answer(recon.Reply{HTTPStatus: 202, Details: pending}),
		[]recon.Observation{{Kind: recon.Found, At: at, Reply: recon.Reply{Details: found}}},
		[]recon.Observation{{Kind: recon.SentElsewhere, At: at, API: recon.PIPA, RequestID: w.anyRequestID(), Reply: recon.Reply{Details: recon.Details{TrackID: pending.TrackID}}}},
		answer(recon.Reply{}),
		answer(recon.Reply{HTTPStatus: 429}),
		answer(recon.Reply{HTTPStatus: 422, Codes: []recon.ErrorCode{"70008", "79999"}}),
		[]recon.Observation{attempt},
		[]recon.Observation{{Kind: oneOf(w, recon.NotFound, recon.PutOnHold, recon.Barred, recon.Cancel, recon.Release), At: at}},
	)
	w.observe(n, more...)
	w.transfers[n] = transfer.WithObservations(more...)
}

func (w *world) addEvents() {
	var batch []recon.Event
	for range oneOf(w, 1, 2, 3) {
		e := accepted(0, "InstId="+w.DB.Rules.Reading.InstID, "EventTimeDt="+w.anyTime().UTC().Format("2006-01-02T15:04:05"),
			"PmtHubTrakId="+string(w.anyTrackID()), "X-Request-ID="+string(w.anyRequestID()), "TrnRcptId="+string(w.anyReceiptID()),
			oneOf(w, "", "PmtRailType=FedNow", "PmtHubActStat=Rej", "EventUniqueId=a", "EventUniqueId=", "EventTimeDt=never",
				"PmtHubActType=CrPmt", "PmtHubActStat=Odd", "OriginalTxnDirection=Inbound", "TransferFee=0.50", "InstId=011000015"))
		if len(w.events) > 0 && oneOf(w, false, false, true) {
			e = oneOf(w, w.events...)
		}
		batch, w.events = append(batch, e), append(w.events, e)
	}
	w.hear(batch...)
}

// addRoutinePayment adds one that matches, unless its identifiers collide or a later fact breaks it.
func (w *world) addRoutinePayment() {
	n, sign := oneOf(w, 4, 1, 5, 2, 6), recon.Cents(-1)
	changes := []string{
		"InstId=" + w.DB.Rules.Reading.InstID, "X-Request-ID=" + string(w.requestID(n)), oneOf(w, "", "PmtRailType=FedNow"),
		"EventTimeDt=" + w.anyTime().UTC().Format("2006-01-02T15:04:05"),
	}
	parts := []func(){func() { w.addTransfer(n) }}
	if oneOf(w, false, true) {
		parts, changes, sign = nil, append(changes, "PmtHubActType=CrPmt", "CrAcctId=1111"), 1
	}
	event := accepted(n, changes...)
	file := []recon.Posting{{Date: recon.DateOf(w.anyTime()), Account: "1111", Amount: sign * 100_00, ReceiptID: event.ReceiptID}}
	parts = append(parts,
		func() { w.events = append(w.events, event); w.hear(event) },
		func() { w.load(file) },
	)
	for _, part := range rapid.Permutation(parts).Draw(w.t, "order") {
		part()
	}
}

// addCrowdOfPayments brings a receipt to about as many payments as can bear one.
func (w *world) addCrowdOfPayments() {
	receipt, change := oneOf(w, "rcpt-1", "rcpt-2"), oneOf(w, "", "", "EventUniqueId=")
	var batch []recon.Event
	for range oneOf(w, 21, 20, 1, 19) {
		w.crowd++
		batch = append(batch, accepted(100+w.crowd, "InstId="+w.DB.Rules.Reading.InstID, "TrnRcptId="+receipt, change))
	}
	w.events = append(w.events, batch...)
	for chunk := range slices.Chunk(batch, oneOf(w, 100, 10)) {
		w.hear(chunk...)
	}
}

// thinTheCrowd shows that all of its track ids, or the last two, are one payment's.
func (w *world) thinTheCrowd() {
	if w.crowd < 2 {
		return
	}
	n := oneOf(w, 1, 2)
	w.addTransfer(n)
	var found []recon.Observation
	for track := oneOf(w, 1, w.crowd-1); track <= w.crowd; track++ {
		details := recon.Details{TrackID: recon.TrackID(fmt.Sprint("trk-", 100+track)), Status: "Accepted"}
		found = append(found, recon.Observation{Kind: recon.Found, At: noon, Reply: recon.Reply{Details: details}})
	}
	w.observe(n, found...)
	w.transfers[n] = w.transfers[n].WithObservations(found...)
}

// addCrowdOfPostings brings a receipt or a word to about as many postings as can hold one.
func (w *world) addCrowdOfPostings() {
	p, count := debit(oneOf(w, 1, 2)), oneOf(w, 21, 20, 1, 19)
	// An amount of its own keeps the file from being refused as a day exported again.
	w.crowdedFiles++
	if p.Date, p.Amount = recon.DateOf(w.anyTime()), p.Amount-w.crowdedFiles; oneOf(w, false, false, true) {
		p.ReceiptID, p.Description, count = "", "trk-1", count+oneOf(w, 80, 80, 120)
	}
	file := slices.Repeat([]recon.Posting{p}, count)
	w.postInChunks(oneOf(w, 200, 20), file)
	w.ledgers = append(w.ledgers, file)
	w.readLedgers()
}

// addLedger loads a new file, or one that overlaps an earlier one.
func (w *world) addLedger() {
	var file []recon.Posting
	if len(w.ledgers) > 0 && oneOf(w, false, true) {
		file = slices.Clone(oneOf(w, w.ledgers...))
	}
	for range oneOf(w, 1, 2, 0) {
		p := recon.Posting{
			Date: recon.DateOf(w.anyTime()), Account: "1111", Amount: oneOf[recon.Cents](w, -100_00, 100_00, -50), Code: oneOf(w, "RTP", "ATM"),
			ReceiptID: w.anyReceiptID(), Description: oneOf(w, "", string(w.anyTrackID())+" "+string(w.anyRequestID())),
		}
		file = append(file, slices.Repeat([]recon.Posting{p}, oneOf(w, 1, 1, 1, 2))...)
	}
	w.load(file)
}

// load first adds the stored postings that the file's could be taken to repeat, as a refusal would ask.
func (w *world) load(file []recon.Posting) {
	var given recon.PostingIndex[bool]
	occurrences := map[recon.Digest]int{}
	for _, p := range file {
		given.Add(&p, true)
		occurrences[p.Identity()]++
	}
	for _, key := range slices.Sorted(maps.Keys(w.postings)) {
		if p := w.postings[key]; p.Occurrence > occurrences[p.Digest] && len(given.Repeated(&p)) > 0 {
			file = append(file, p)
		}
	}
	w.post(file...)
	w.ledgers = append(w.ledgers, file)
	w.readLedgers()
}

func (w *world) retractALedger() {
	if len(w.ledgers) == 0 {
		return
	}
	standing := slices.DeleteFunc(must(w.LedgerImports(w.t.Context())), func(im recon.Imported) bool { return !im.RetractedAt.IsZero() })
	at := rapid.IntRange(0, len(w.ledgers)-1).Draw(w.t, "ledger")
	must(w.Retract(w.t.Context(), standing[at].Number, "preparer", "the wrong file", noon))
	w.ledgers = slices.Delete(w.ledgers, at, at+1)
	w.readLedgers()
}

// readLedgers works out the postings and the coverage of the files that stand.
func (w *world) readLedgers() {
	w.postings, w.covered = map[recon.ItemKey]recon.Posting{}, nil
	for _, file := range w.ledgers {
		w.covered = weekDays()
		seen := map[recon.Digest]int{}
		for _, p := range file {
			p.Digest = p.Identity()
			seen[p.Digest]++
			p.Occurrence = seen[p.Digest]
			w.postings[p.Key()] = p
		}
	}
}

func (w *world) changeASetting() {
	changes := []func(*recon.Rules){
		func(r *recon.Rules) { r.Cutoffs.RTP = 11 * time.Hour },
		func(r *recon.Rules) { r.Zone = must(time.LoadLocation("Pacific/Honolulu")) },
		func(r *recon.Rules) { r.Reading.KeyByContent = !r.Reading.KeyByContent },
		func(r *recon.Rules) { r.Reading.API = recon.Legacy },
		func(r *recon.Rules) {
			r.Reading.InboundCodes = recon.InboundCodes{"DrPmt/Acpt": oneOf(w, recon.Ignored, recon.Accepted, recon.Rejected)}
		},
		func(r *recon.Rules) { r.Match.OtherChannels = !r.Match.OtherChannels },
		func(r *recon.Rules) { r.Match.StartDate = oneOf(w, tuesday+1, 0) },
		func(r *recon.Rules) { r.Match.TransactionCodes = oneOf(w, []string{"RTP"}, nil) },
	}
	w.bank = w.with(changes[rapid.IntRange(0, len(changes)-1).Draw(w.t, "setting")])
}

func (w *world) facts() recon.Facts {
	return recon.Facts{Transfers: slices.Collect(maps.Values(w.transfers)), Events: w.events, Postings: slices.Collect(maps.Values(w.postings))}
}

// checkAReport compares a report on some days with a tally of every item.
func (w *world) checkAReport() {
	days := recon.Range{From: tuesday + oneOf[recon.Date](w, 1, 0, 2, 5, -1)}
	days.To = days.From + oneOf[recon.Date](w, 4, 0, 1, 9)
	if w.lastDays != (recon.Range{}) && oneOf(w, true, false) {
		days = w.lastDays
	}
	w.lastDays = days

	judge := recon.Judge{Rules: w.DB.Rules, Now: weekLater, Covered: w.covered}
	w.onlyCountsMatched = oneOf(w, true, true, false)
	defer func() { w.onlyCountsMatched = false }()
	want := listed{Listed: map[report.Section][]recon.Line{}}
	tally := report.NewTally(judge, days, recon.ReportOptions{ListMatched: !w.onlyCountsMatched}, func(section report.Section, line recon.Line) {
		want.Listed[section] = append(want.Listed[section], line)
		slices.SortFunc(want.Listed[section], byID)
	})
	for _, it := range w.DB.Rules.Group(w.facts()) {
		tally.Add(new(judge.Verdict(it)))
	}
	posted := map[recon.Date]recon.Total{}
	for _, p := range w.postings {
		posted[p.Date] = recon.Total{Count: posted[p.Date].Count + 1, Amount: posted[p.Date].Amount + p.Amount}
	}
	want.Report = tally.Finish(posted, report.Inputs{})
	want.BalanceGaps = report.NewBalanceProof(judge, days, report.Closings{}, nil).Gaps()

	got := w.report(days)
	if oneOf(w, false, true) {
		got = w.report(days) // a rerun with nothing changed
	}
	w.checkRestatement(got)
	// What compares it with earlier reports is no part of judging afresh.
	delete(got.Listed, report.SectionPriorPeriod)
	delete(got.Listed, report.SectionChanges)
	delete(got.Lines, report.SectionChanges)
	got.Lines[report.SectionPriorPeriod] = 0
	equal(w.t, "report on "+days.String(), got, want, cmpopts.IgnoreFields(recon.Line{}, "Suggestion", "New"),
		cmpopts.IgnoreFields(report.Summary{}, "NewExceptions", "OlderExceptions", "Cleared", "NewlyExplained", "Since"),
		cmpopts.IgnoreFields(report.Report{}, "Version", "Inputs.Sources", "Inputs.ForeignEvents", "Inputs.OtherOwner", "LikelyCause", "Actions", "Prior", "Revises"))
}

// checkRestatement rolls the prior report's closing forward, unless a setting has changed since.
func (w *world) checkRestatement(rep listed) {
	if w.settingsOf == nil {
		w.settingsOf = map[int]string{}
	}
	w.settingsOf[rep.Version] = w.DB.Rules.MatchVersion()
	if rep.Prior == nil || w.settingsOf[rep.Prior.Version] != w.DB.Rules.MatchVersion() {
		return
	}
	opening := rep.Prior.Closing.Amount
	for _, line := range rep.Listed[report.SectionPriorPeriod] {
		opening += line.Restated.Opening
	}
	equal(w.t, "the prior closing with its changes", opening, rep.Days[0].Outstanding.Opening.Amount)
}
