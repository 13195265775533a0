package recon_test

import (
	"testing"

	"payrecon/recon"
)

func shownText(p recon.Posting, options recon.ReportOptions) recon.PostingText {
	j := weekLater()
	return j.LineWith(new(j.Verdict(given{p}.item())), nil, options).Posting()
}

func TestAnUntiedPostingShowsItsTextWithoutAccounts(t *testing.T) {
	for text, want := range map[string]string{
		"RTP PREFUND FEDWIRE":      "RTP PREFUND FEDWIRE",
		"TO ACCT987654321.":        "TO ACCT****4321.",
		"TO 9876-5432-10, 98 7654": "TO ****3210, ****7654",
		"INV 1042 OF 2026-05-26":   "INV 1042 OF 2026-05-26",
		"FROM AB12CD34":            "FROM ****CD34",
	} {
		p := recon.Posting{Date: tuesday, Account: "AB12CD34", Amount: 5_00, Description: text, Reference: text, Code: "901", PostingID: "7700123/AB12CD34"}
		equal(t, text, shownText(p, recon.ReportOptions{}), recon.PostingText{Description: want, Reference: want, Code: "901", PostingID: "7700123/****CD34"})
		equal(t, "in full", shownText(p, recon.ReportOptions{FullAccounts: true}).Description, text)
	}
}

func TestTheClearingTagIsNeverShown(t *testing.T) {
	for _, want := range []recon.PostingText{{}, {Description: "PREFUND"}, {Description: "PREFUND", PostingID: "77"}} {
		p := recon.Posting{Date: tuesday, Account: "100200", Amount: 5_00, Description: want.Description, PostingID: want.PostingID}
		equal(t, "text", shownText(p.FromClearingAccount(), recon.ReportOptions{FullAccounts: true}), want)
	}
}

func TestALikelyCauseIgnoresWhatIsCarriedForward(t *testing.T) {
	var strays given
	for n := range recon.Cents(6) {
		strays = append(strays, naming(debit(1+n), "", ""))
	}
	equal(t, "on their own day", reportOn(weekLater(), recon.Range{From: tuesday, To: tuesday}, strays.facts()).LikelyCause != nil, true)
	equal(t, "on the next", reportOn(weekLater(), recon.Range{From: tuesday + 1, To: tuesday + 1}, strays.facts()).LikelyCause == nil, true)
}
