package sql_test

import (
	"cmp"
	"fmt"
	"slices"
	"testing"

	"payrecon/recon"
	"payrecon/sql/reports"
)

// related gives each relative as "type or state: how", having checked that its name finds it.
func (b *bank) related(id string) (found []string) {
	b.t.Helper()
	for _, r := range b.inspect(id).Related {
		equal(b.t, r.Label+" by its name", b.inspect(r.Name).Line.ID, r.ID)
		found = append(found, cmp.Or(string(r.Type), string(r.State))+": "+r.How)
	}
	return found
}

func TestNoIDOfAnExceptionOpensAnItemThatHidesIt(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	for n := 1; n <= 5; n++ {
		b.send(n)
		b.hear(accepted(n))
	}
	b.hear(accepted(1, "XferAmt=lots"), accepted(2, "X-Request-ID="+string(b.requestID(3))))
	b.stage("business_id", "'PAY-4'", "amount", "7")
	must(b.AdmitStaged(t.Context(), noon))
	b.post(debit(1), debit(2), debit(3), debit(4), debit(5))
	var entries []recon.Entry
	for _, n := range []int{1, 2, 3, 4, 5, 5} {
		entries = append(entries, sentEntry(100_00, fmt.Sprint("trk-", n)))
	}
	b.listItems(tuesday, entries...)
	b.report(week)

	for payment, want := range map[string]string{
		"PAY-1": "held_event: It has the same", "PAY-2": "id_conflict: It has the same", "PAY-3": "id_conflict: It has the same request id",
		"PAY-4": "not_sent: It has the same business id", "PAY-5": "network_only: It quotes this one's track id",
	} {
		equal(t, payment, b.inspect(payment).Line.State, recon.Matched)
		mentions(t, b.related(payment), want)
	}
	open := b.exceptions(reports.ExceptionFilter{Status: recon.StatusOpen})
	equal(t, "open", len(open), 4)
	for _, e := range open {
		mentions(t, b.related(string(e.ID)), "matched: ")
		for _, id := range []string{string(e.BusinessID), string(e.TrackID), string(e.RequestID), string(e.ReceiptID)} {
			for _, in := range must(b.Reports.InspectAny(t.Context(), id, weekLater)) {
				if in.Line.ID != e.ID && !slices.ContainsFunc(in.Related, func(r recon.Relative) bool { return r.ID == e.ID }) {
					t.Errorf("%s opens %s, which hides its %s", id, in.Line.BusinessID, e.Type)
				}
			}
		}
	}
}

func TestATurnedAwayRequestAndALoneEntryAreFoundByTheirIDs(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	b.stage("amount", "-1")
	must(b.AdmitStaged(t.Context(), noon))
	b.post()
	b.listItems(tuesday, sentEntry(7_00, "NET-1"))
	b.report(week)
	for id, want := range map[string]recon.ExceptionType{"PAY-1": recon.NotSent, "net-1": recon.NetworkOnly} {
		equal(t, id, must(b.Reports.InspectAny(t.Context(), id, weekLater))[0].Record.Type, want)
	}
}

func TestADailyEntryAndItsPaymentsNameEachOther(t *testing.T) {
	t.Parallel()
	b := summaryBank(t)
	b.hear(accepted(1), accepted(2))
	b.post(dailyEntry(tuesday, -150_00, ""))
	b.report(week)
	equal(t, "from a payment", b.related("trk-1"), []string{"summary_mismatch: This is part of it"})
	equal(t, "from the entry", b.related(tuesdaysEntry), slices.Repeat([]string{"waiting: It is part of this entry"}, 2))
}

func TestAPostingForSeveralPaymentsAndTheyNameEachOther(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	b.unposted(1, 2)
	b.post(recon.Posting{Date: tuesday, Account: "1111", Amount: -150_00, Description: "trk-1 trk-2"})
	b.report(week)
	equal(t, "from a payment", b.related("PAY-1"), []string{"amount_mismatch: It names this payment among others"})
	equal(t, "from the posting", b.related(string(b.open()[0].ID)), slices.Repeat([]string{"waiting: This posting names it among others"}, 2))
}

func TestAChangedExceptionSaysWhatChanged(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	b.unposted(1)
	b.report(week)
	short := debit(1)
	short.Amount = -90_00
	b.post(short)
	b.report(week)
	told := b.inspect("PAY-1").History[1].Told
	equal(t, "title", told.Title, "The exception changed")
	mentions(t, told.Text, `What changed: the finding, from "Posting is missing" to "Amounts differ"; the postings, from 0 to 1; the debits, from $0.00 to $90.00.`)
}
