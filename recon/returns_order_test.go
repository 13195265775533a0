package recon_test

import (
	"testing"
	"time"

	"payrecon/recon"
)

func TestAReturnIsLinkedThoughARestoreErasedItsOriginalsSend(t *testing.T) {
	// PAY-1 was made on Tuesday and returned on Wednesday. On Friday it is staged again.
	onFriday := func(observations ...recon.Observation) recon.Transfer {
		again := transfer(observations...)
		again.StagedAt = again.StagedAt.Add(72 * time.Hour)
		for i := range again.Observations {
			again.Observations[i].At = again.Observations[i].At.Add(72 * time.Hour)
		}
		return again
	}
	found, paid := foundAs("Accepted"), naming(debit(100_00), "", "trk-1")
	repeated := onFriday(posted, stating(answered(409, "70080"), recon.Details{TrackID: "trk-1"}), found)
	for _, original := range []verdictCase{
		{"POSTed again", given{repeated, paid}, "missing_event"},
		{"found by a lookup", given{onFriday(found), paid}, "missing_event"},
		{"POSTed again, with its event", given{repeated, acceptedEvent, paid}, "matched"},
		{"POSTed again without an answer, with its event", given{onFriday(posted, timedOut, found), acceptedEvent, paid}, "matched"},
	} {
		for rule, facts := range map[string]given{
			"event":    {back(1, "Memo=trk-1"), backCredit(100_00, "brcpt-1", "")},
			"posting":  {back(1), backCredit(100_00, "brcpt-1", "RETURN OF trk-1")},
			"inferred": {back(1), backCredit(100_00, "", "RETURN OF trk-1")},
		} {
			t.Run(original.name+"/"+rule, func(t *testing.T) {
				j := weekLater()
				all := inferring(j, append(facts, original.facts...).facts())
				equal(t, "story", returnStory(j, all), original.want+"=100.00 matched<PAY-1:"+rule)
			})
		}
	}
}
