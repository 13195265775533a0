package sql_test

import (
	"fmt"
	"slices"
	"testing"

	"payrecon/recon"
	"payrecon/sql/store"
)

func TestAReceiptTiesAgainOnceThePostingsThatMadeItCommonAreRetracted(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	b.send(1)
	b.hear(accepted(1))
	wrong := debit(1)
	wrong.Date++
	b.postInChunks(200, slices.Repeat([]recon.Posting{wrong}, 200))
	b.post(debit(1))
	equal(t, "before", b.countVerdicts(), map[string]int{"PAY-1:missing_posting": 1, "posting_without_payment": 201})
	must(b.Retract(t.Context(), must(b.LedgerImports(t.Context()))[0].Number, "preparer", "the wrong file", noon))
	equal(t, "after", b.verdicts(week), "PAY-1:matched")
}

func TestPostingsWithAPlaceholderForAnIDAreToldApartByTheirContent(t *testing.T) {
	t.Parallel()
	for _, id := range []string{"0", "0000 [clearing abcdefgh]"} {
		b := newBank(t)
		one, two := debit(1), debit(2)
		one.PostingID, two.PostingID = id, id
		// The first release took the placeholder for the posting's identity.
		b.exec(fmt.Sprintf(`INSERT INTO payrecon.posting SELECT n, n, 0, -10000, '%s', 1, scope.id, '%s', '1111', 'rcpt-1', '', '', '%s', ''
			FROM payrecon.scope, nextval('payrecon.fact_id') AS n`, one.IdentityByID(), tuesday, id))
		known, added := store.KnownPosting, store.NewPosting
		equal(t, "first file", b.post(two, one, one), []store.PostingResult{added, known, added})
		equal(t, "second file", b.post(one, one, two), []store.PostingResult{known, known, known})
	}
}

func TestAPlaceholderIsNoNewReceiptForAKnownPosting(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	p := debit(1)
	p.PostingID = "7"
	b.post(p)
	p.ReceiptID = "000"
	equal(t, "again", b.post(p), []store.PostingResult{store.KnownPosting})
}

func TestAHistoryRowWithOnlyPlaceholdersIsInvalid(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	var rows []store.Incoming
	for n, requestID := range []recon.RequestID{"req-1", "req-2", "NotProvided"} {
		r := request(n)
		r.Sent = &recon.SentRecord{At: noon, API: recon.PIPA, TrackID: "0", RequestID: requestID}
		rows = append(rows, store.Incoming{Request: r})
	}
	var states []recon.AdmissionState
	for _, admission := range must(b.begin(store.HistoryFile, noon).Requests(t.Context(), rows)) {
		states = append(states, admission.State)
	}
	equal(t, "states", states, []recon.AdmissionState{recon.Admitted, recon.Admitted, recon.Invalid})
}
