package recon

import (
	"fmt"
	"testing"
)

func TestAnswerDecidesSubmission(t *testing.T) {
	for _, c := range []struct {
		name   string
		answer Observation
		want   Submission
	}{
		{"2xx with a track id", takenAs("trk-1"), Submitted},
		{"2xx without one", answered(200), Unknown},
		{"2xx with only a refusal's code", answered(200, "70008"), Unknown},
		{"duplicate", answered(409, "70080"), Unknown},
		{"duplicate that names the track id", answered(409, "70080").stating(Details{TrackID: "trk-1"}), Submitted},
		{"duplicate beside a refusal's code", answered(409, "70008", "70080"), Unknown},
		{"409 without a code", answered(409), Unknown},
		{"no connection", Observation{Kind: Answered, Reply: Reply{NeverLeft: true}}, Queued},
		{"401", answered(401), Queued},
		{"403", answered(403), Queued},
		{"429", answered(429), Queued},
		{"try later", answered(503, "70715"), Queued},
		{"try later from a gateway that timed out", answered(504, "70715"), Unknown},
		{"verify first", answered(400, "70714"), Unknown},
		{"verify first beside try later", answered(429, "70715", "70714"), Unknown},
		{"unlisted code", answered(422, "79999"), Unknown},
		{"404 without a code", answered(404), Unknown},
		{"timeout", timedOut, Unknown},
		{"redirect", answered(307), Unknown},
		{"500", answered(500), Unknown},
		{"500 with a refusal's code", answered(500, "70008"), Unknown},
		{"500 with a code that faults the sender", answered(500, "70007"), Unknown},
	} {
		t.Run(c.name, func(t *testing.T) {
			equal(t, "submission", given{transfer(posted, c.answer)}.item().Status.Submission, c.want)
		})
	}
}

func TestListedCodes(t *testing.T) {
	for _, c := range []struct {
		status int
		codes  []ErrorCode
		want   Submission
	}{
		{400, []ErrorCode{"70712", "70728", "70744", "70746", "70747", "70765"}, Refused},
		{404, []ErrorCode{"70700", "70764"}, Refused},
		{422, []ErrorCode{"70008", "70027", "70041"}, Refused},
		{400, []ErrorCode{"70049", "70706", "70707", "70748"}, Queued},
		{404, []ErrorCode{"70759"}, Queued},
		{422, []ErrorCode{"70007"}, Queued},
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
		answer Observation
		want   Submission
	}{
		{answered(400, "79999"), Refused},
		{answered(404, "79999"), Refused},
		{answered(422, "79999"), Refused},
		{answered(404), Unknown},
		{answered(409, "79999"), Unknown},
		{answered(500, "79999"), Unknown},
		{answered(400, "70714"), Unknown},
	} {
		equal(t, c.answer.InWords(), given{transfer(thenAbsent(posted, c.answer)...)}.item().Status.Submission, c.want)
	}
}

func TestLegacyAnswers(t *testing.T) {
	for _, c := range []struct {
		answer Observation
		want   Submission
	}{
		{takenAs("trk-1"), Submitted},
		{answered(404, "12"), Refused},
		{answered(422, "12"), Refused},
		{answered(422, "70007"), Refused},
		{answered(404), Unknown},
		{answered(400, "12"), Unknown},
		{answered(400, "70715"), Unknown},
		{answered(400, "70049"), Unknown},
		{answered(500, "70715"), Unknown},
		{answered(401), Queued},
	} {
		equal(t, fmt.Sprint("after ", c.answer.InWords()), given{transfer(postedLegacy, c.answer)}.item().Status.Submission, c.want)
	}
}
