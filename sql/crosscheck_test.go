package sql_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"payrecon/recon"
	"payrecon/recon/report"
	"payrecon/sql/reports"
	"payrecon/sql/store"
	"payrecon/sql/storetest"
)

func sentEntry(amount recon.Cents, reference string) recon.Entry {
	e := recon.Entry{Rail: recon.RTP, Kind: recon.PaymentEntry, Amount: -amount}
	e.IDs[recon.EntryReference] = reference
	return e
}

// listItems loads RTP's items of one day, in place of any before.
func (b *bank) listItems(day recon.Date, entries ...recon.Entry) {
	b.t.Helper()
	for i := range entries {
		entries[i].Date = day
	}
	im := b.begin(store.StatementFile, weekLater)
	check(b.t, im.Entries(b.t.Context(), 0, entries))
	must(im.Record(b.t.Context(), []recon.RecordClaim{{RailDate: recon.RailDate{Date: day, Rail: recon.RTP}, Page: 1, LastPage: true}}))
	check(b.t, im.Commit(b.t.Context()))
}

func (b *bank) stateTotals(lines ...recon.StatementLine) {
	b.t.Helper()
	im := b.begin(store.StatementFile, weekLater)
	must(im.Statement(b.t.Context(), lines))
	check(b.t, im.Commit(b.t.Context()))
}

func TestALateStatementsDifferenceIsCarriedUntilItIsPutRight(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	b.onlyCountsMatched = true
	b.send(1)
	b.hear(accepted(1))
	b.post(debit(1))
	b.report(recon.Range{From: tuesday, To: tuesday})
	b.stateTotals(recon.StatementLine{Date: tuesday, Rail: recon.RTP, Sent: recon.Total{Count: 2, Amount: 50_100_00}})
	rep := b.report(lastDay)
	line := rep.Listed[report.SectionExceptions][0]
	equal(t, "line", fmt.Sprint(line.Type, " ", line.Amount, line.AtRisk, line.CarriedForward, line.Age, rep.Clean()), "statement_difference 50000.00 50000.00 true 4 false")

	b.listItems(tuesday, sentEntry(100_00, "trk-1"), sentEntry(50_000_00, "NET-2"))
	equal(t, "once the items name it", b.verdicts(lastDay), "network_only")
	b.hear(accepted(2, "XferAmt=50000.00", "NetworkPrimaryReferenceId=NET-2"))
	equal(t, "once its event has come", b.verdicts(lastDay), "event_without_request")
	equal(t, "cleared", len(b.exceptions(reports.ExceptionFilter{Status: recon.StatusCleared})), 2)
	equal(t, "ties", b.report(week).Days[1].Rails[0].Ties,
		&recon.RecordTies{Entries: 2, ByID: map[recon.PaymentIDKind]int{recon.TrackIDKind: 1, recon.NetworkIDKind: 1}})
}

func TestAnEntrysExplanationOutlastsACorrectedFileAndEndsWithTheEntry(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	b.post()
	b.listItems(tuesday, sentEntry(7_00, "NET-1"))
	b.report(week)
	id := string(b.open()[0].ID)
	b.decide(preparer, recon.Explain, b.open())
	b.decide(approver, recon.Approve, b.open())
	b.listItems(tuesday, sentEntry(8_00, "NET-2"), sentEntry(7_00, "NET-1"))
	summary := b.report(week).Summary
	equal(t, "counts", []int{summary.OpenExceptions, summary.Explained}, []int{1, 1})
	b.listItems(tuesday)
	equal(t, "without them", b.verdicts(lastDay), "")
	equal(t, "history", b.history(id), "opened explain approve explained cleared")
	b.listItems(tuesday, sentEntry(7_00, "NET-1"))
	equal(t, "when it is back", b.report(week).Summary.Explained, 1)
}

func TestAPaymentThatTheNetworkSettledIsNotSentAgain(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	b.admit(request(1), request(2))
	b.observe(1, firstAttempt, recon.Observation{Kind: recon.Answered, At: noon, Attempt: 1})
	b.listItems(tuesday, sentEntry(100_00, string(b.requestID(1))), sentEntry(100_00, string(b.requestID(2))))
	check(t, b.CheckRecords(t.Context()))
	equal(t, "statuses", b.statuses(), []string{"PAY-1 submitted pending debited", "PAY-2 submitted conflict debited"})
}

// Each report checks only the days that have news, and must find what one check of everything would.
func TestRecordsAreCheckedAlikeInAnyOrder(t *testing.T) {
	t.Parallel()
	days := recon.Range{From: tuesday - 24, To: tuesday + 6}
	for seed := range uint64(4) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(seed, 18))
			events, entries := map[recon.Date][]recon.Event{}, map[recon.Date][]recon.Entry{}
			var postings []recon.Posting
			for n := range 60 {
				day, amount := days.From+1+recon.Date(random.IntN(24)), recon.Cents(100_00+random.IntN(2))
				if random.IntN(6) > 0 {
					events[day] = append(events[day], cameBack(n, "EventTimeDt="+day.String()+"T16:00:00", "XferAmt="+amount.String(), fmt.Sprint("NetworkPrimaryReferenceId=NET-", n)))
				}
				if random.IntN(6) > 0 {
					postings = append(postings, recon.Posting{Date: day, Account: "1111", Amount: amount, ReceiptID: recon.ReceiptID(fmt.Sprint("rcpt-", n))})
				}
				// Few references are ours, so that one day's can change how another's pair.
				reference := []string{"", "", fmt.Sprint("OTHER-", n), fmt.Sprint("OTHER-", n), fmt.Sprint("NET-", n)}[random.IntN(4+n/50)]
				if day += []recon.Date{0, 0, 0, 1, -1}[random.IntN(5)]; random.IntN(6) > 0 {
					entries[day] = append(entries[day], sentEntry(-amount, reference))
				}
			}
			steps := []func(*bank){func(b *bank) { b.post(postings...) }}
			for first := days.From; first < tuesday+3; first += 3 {
				steps = append(steps, func(b *bank) { b.hear(slices.Concat(events[first], events[first+1], events[first+2])...) }, func(b *bank) {
					for day := first; day < first+3; day++ {
						b.listItems(day, entries[day]...)
					}
				})
			}
			whole, piecemeal := newBank(t), openBank(t, storetest.URL(t), testRules())
			piecemeal.onlyCountsMatched = true
			for _, step := range steps {
				step(whole)
			}
			for _, at := range random.Perm(len(steps)) {
				steps[at](piecemeal)
				check(t, piecemeal.CheckRecords(t.Context()))
			}
			want, got := whole.report(days), piecemeal.report(days)
			equal(t, "days", got.Days, want.Days)
			for _, section := range []report.Section{report.SectionExceptions, report.SectionWaiting} {
				equal(t, string(section), got.Listed[section], want.Listed[section])
			}
			stored := piecemeal.column("SELECT count(*) FROM payrecon.crosscheck")
			piecemeal.exec("DELETE FROM payrecon.checked_day")
			check(t, piecemeal.CheckRecords(t.Context()))
			equal(t, "crosschecks after a check of everything", piecemeal.column("SELECT count(*) FROM payrecon.crosscheck"), stored)
		})
	}
}
