package recon_test

import (
	"fmt"
	"testing"

	"payrecon/recon"
)

func TestAnswerDecidesSubmission(t *testing.T) {
	for _, c := range []struct {
		name   string
		answer recon.Observation
		want   recon.Submission
	}{
		{"2xx with a track id", takenAs("trk-1"), recon.Submitted},
		{"2xx without one", answered(200), recon.Unknown},
		{"2xx with only a refusal's code", answered(200, "70008"), recon.Unknown},
		{"duplicate", answered(409, "70080"), recon.Unknown},
		{"duplicate that names the track id", stating(answered(409, "70080"), recon.Details{TrackID: "trk-1"}), recon.Submitted},
		{"duplicate beside a refusal's code", answered(409, "70008", "70080"), recon.Unknown},
		{"409 without a code", answered(409), recon.Unknown},
		{"no connection", recon.Observation{Kind: recon.Answered, Reply: recon.Reply{NeverLeft: true}}, recon.Queued},
		{"401", answered(401), recon.Queued},
		{"403", answered(403), recon.Queued},
		{"429", answered(429), recon.Queued},
		{"try later", answered(503, "70715"), recon.Queued},
		{"try later from a gateway that timed out", answered(504, "70715"), recon.Unknown},
		{"verify first", answered(400, "70714"), recon.Unknown},
		{"verify first beside try later", answered(429, "70715", "70714"), recon.Unknown},
		{"unlisted code", answered(422, "79999"), recon.Unknown},
		{"404 without a code", answered(404), recon.Unknown},
		{"timeout", timedOut, recon.Unknown},
		{"redirect", answered(307), recon.Unknown},
		{"500", answered(500), recon.Unknown},
		{"500 with a refusal's code", answered(500, "70008"), recon.Unknown},
		{"500 with a code that faults the sender", answered(500, "70007"), recon.Unknown},
	} {
		t.Run(c.name, func(t *testing.T) {
			equal(t, "submission", given{transfer(posted, c.answer)}.item().Status.Submission, c.want)
		})
	}
}

func TestListedCodes(t *testing.T) {
	for _, c := range []struct {
		status int
		codes  []recon.ErrorCode
		want   recon.Submission
	}{
		{400, []recon.ErrorCode{"70712", "70728", "70744", "70746", "70747", "70765"}, recon.Refused},
		{404, []recon.ErrorCode{"70700", "70764"}, recon.Refused},
		{422, []recon.ErrorCode{"70008", "70027", "70041"}, recon.Refused},
		{400, []recon.ErrorCode{"70049", "70706", "70707", "70748"}, recon.Queued},
		{404, []recon.ErrorCode{"70759"}, recon.Queued},
		{422, []recon.ErrorCode{"70007"}, recon.Queued},
	} {
		for _, code := range c.codes {
			equal(t, string(code), given{transfer(posted, answered(c.status, code))}.item().Status.Submission, c.want)
		}
	}
}

func TestRefusalIsExplainedByItsCode(t *testing.T) {
	status := given{transfer(posted, answered(422, "70008"))}.item().Status
	equal(t, "reason", status.Reason, "PayCenter refused it: HTTP 422, code 70008 (the receiving bank is signed off)")
}

func TestOnlyCodedRefusalsAreConfirmedByAbsence(t *testing.T) {
	for _, c := range []struct {
		answer recon.Observation
		want   recon.Submission
	}{
		{answered(400, "79999"), recon.Refused},
		{answered(404, "79999"), recon.Refused},
		{answered(422, "79999"), recon.Refused},
		{answered(404), recon.Unknown},
		{answered(409, "79999"), recon.Unknown},
		{answered(500, "79999"), recon.Unknown},
		{answered(400, "70714"), recon.Unknown},
	} {
		equal(t, c.answer.InWords(), given{transfer(thenAbsent(posted, c.answer)...)}.item().Status.Submission, c.want)
	}
}

func TestLegacyAnswers(t *testing.T) {
	for _, c := range []struct {
		answer recon.Observation
		want   recon.Submission
	}{
		{takenAs("trk-1"), recon.Submitted},
		{answered(404, "12"), recon.Refused},
		{answered(422, "12"), recon.Refused},
		{answered(422, "70007"), recon.Refused},
		{answered(404), recon.Unknown},
		{answered(400, "12"), recon.Unknown},
		{answered(400, "70715"), recon.Unknown},
		{answered(400, "70049"), recon.Unknown},
		{answered(500, "70715"), recon.Unknown},
		{answered(401), recon.Queued},
	} {
		equal(t, fmt.Sprint("after ", c.answer.InWords()), given{transfer(postedLegacy, c.answer)}.item().Status.Submission, c.want)
	}
}
