// Package notice words what other systems are told: the bodies of webhooks.
package notice

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"payrecon/recon"
	"payrecon/recon/report"
)

// Type says what a notice tells. A transfer's is "transfer." and then its new state.
type Type string

// The types that are not named after a transfer's state.
const (
	fundsReturned  Type = "transfer.funds_returned"
	rowTurnedAway  Type = "request.turned_away"
	reportIssued   Type = "report.issued"
	dispatchPaused Type = "dispatch.paused"
	StageFailed    Type = "stage.failed"
	StageRecovered Type = "stage.recovered"
)

// Notice is something that other systems are told. It holds no account number, and so no name,
// note or error text either, which might quote one.
type Notice struct {
	// ID is derived from what is told, so that a restored database arrives at the same one.
	ID   recon.Digest
	Type Type
	// Subject is what it is about. The notices of one subject are delivered in order.
	Subject string
	At      time.Time
	Data    json.RawMessage
}

// noticeSource begins the data of every notice.
type noticeSource struct {
	Institution recon.RoutingNumber `json:"institution"`
	Environment string              `json:"environment"`
}

func sourceOf(i recon.Institution) noticeSource { return noticeSource{i.RoutingNumber, i.Environment} }

// newNotice takes an occasion that tells the notice from all others of its type and subject.
func newNotice[Data any](i recon.Institution, kind Type, subject, occasion string, at time.Time, data Data) Notice {
	text, _ := json.Marshal(data) // no notice holds anything that can fail to encode
	return Notice{recon.DigestOf(string(i.RoutingNumber), i.Environment, string(kind), subject, occasion), kind, subject, at, text}
}

func transferSubject(id recon.BusinessID) string { return "transfer " + string(id) }

// Told lists what has been told of one transfer, in order.
type Told []string

const toldReturned = "returned"

// headline is the last state that was told.
func (t Told) headline() string {
	for _, word := range slices.Backward(t) {
		if word != toldReturned && !strings.HasPrefix(word, toldReturnedAmount) {
			return word
		}
	}
	return ""
}

func (t Told) count(word string) (n int) {
	for _, earlier := range t {
		if earlier == word {
			n++
		}
	}
	return n
}

// OfTransfer returns what is news about a transfer, and told with that added. A transfer that
// only another system sent is never news.
func OfTransfer(i recon.Institution, it *recon.Item, told Told) ([]Notice, Told) {
	s := &it.Status
	if s.Historical && s.Attempts == 0 {
		return nil, told
	}
	var notices []Notice
	tell := func(kind Type, word string) {
		// The count keeps a receiver from dropping, as a repeat, the return to an earlier state.
		occasion := word + " " + strconv.Itoa(told.count(word))
		notices = append(notices, newNotice(i, kind, transferSubject(it.BusinessID()), occasion, newestFact(it), dataOf(i, it)))
		told = append(slices.Clip(told), word)
	}
	if state, word := headlineOf(it); word != "" && word != told.headline() {
		tell(Type("transfer."+state), word)
	}
	if s.Funds == recon.Returned && told.count(toldReturned) == 0 {
		tell(fundsReturned, toldReturned)
	}
	returns, told := ofReturns(i, it, told)
	return append(notices, returns...), told
}

// headlineOf is the transfer's state, if that is worth telling, and the word by which it is
// remembered. A hold or a refusal after a release is a new one.
func headlineOf(it *recon.Item) (state, word string) {
	switch s := &it.Status; {
	case s.Outcome != recon.NoOutcome && s.Outcome != recon.Pending:
		return string(s.Outcome), string(s.Outcome)
	case s.Submission == recon.Cancelled:
		return string(recon.Cancelled), string(recon.Cancelled)
	case s.Submission == recon.Held || s.Submission == recon.Refused:
		releases := 0
		for i := range it.Transfer.Observations {
			if it.Transfer.Observations[i].Kind == recon.Release {
				releases++
			}
		}
		return string(s.Submission), fmt.Sprintf("%s/%s/%d", s.Submission, s.Hold, releases)
	default:
		return "", ""
	}
}

// newestFact is the time of the transfer's latest observation or event. A posting has only a date.
func newestFact(it *recon.Item) time.Time {
	at := it.Transfer.StagedAt
	for i := range it.Transfer.Observations {
		at = recon.Latest(at, it.Transfer.Observations[i].At)
	}
	for i := range it.Events {
		at = recon.Latest(at, it.Events[i].ReceivedAt)
	}
	return at
}

type transferData struct {
	noticeSource
	BusinessID recon.BusinessID `json:"business_id"`
	BatchID    string           `json:"batch_id,omitempty"`
	RequestID  recon.RequestID  `json:"request_id,omitempty"`
	TrackID    recon.TrackID    `json:"track_id,omitempty"`
	Amount     recon.Cents      `json:"amount"`
	Submission recon.Submission `json:"submission"`
	Outcome    recon.Outcome    `json:"outcome"`
	Funds      recon.Funds      `json:"funds"`
	Hold       recon.HoldReason `json:"hold,omitempty"`
	Reason     string           `json:"reason,omitempty"`
}

func dataOf(i recon.Institution, it *recon.Item) transferData {
	t, s := it.Transfer, &it.Status
	data := transferData{sourceOf(i), t.BusinessID, t.BatchID, it.RequestID(), it.TrackID(), t.Amount, s.Submission, s.Outcome, s.Funds, s.Hold, s.Reason}
	if s.Submission == recon.Cancelled {
		data.Reason = "" // a person typed it
	}
	return data
}

// OfRejection tells that a row will not be paid.
func OfRejection(i recon.Institution, r *recon.Rejection) Notice {
	subject := transferSubject(cmp.Or(r.BusinessID, recon.BusinessID(r.Origin)))
	return newNotice(i, rowTurnedAway, subject, r.Origin, r.StagedAt, struct {
		noticeSource
		BusinessID recon.BusinessID `json:"business_id"`
		Amount     recon.Cents      `json:"amount"`
		Reason     string           `json:"reason"`
	}{sourceOf(i), r.BusinessID, r.Amount, r.Reason})
}

// OfStage tells that a stage began to fail, or stopped failing, in the given run.
func OfStage(i recon.Institution, kind Type, stage, runID string, at time.Time) Notice {
	return newNotice(i, kind, "stage "+stage, runID+" "+at.UTC().Format(time.RFC3339), at, struct {
		noticeSource
		Stage string `json:"stage"`
		RunID string `json:"run_id"`
	}{sourceOf(i), stage, runID})
}

// OfPause tells that dispatch has paused itself.
func OfPause(i recon.Institution, reason string, at time.Time) Notice {
	return newNotice(i, dispatchPaused, "dispatch", at.UTC().Format(time.RFC3339Nano), at, struct {
		noticeSource
		Reason string `json:"reason"`
	}{sourceOf(i), reason})
}

// ReportNews is the data of a report.issued notice.
type ReportNews struct {
	noticeSource
	Version int `json:"version"`
	recon.Range
	Nightly              bool           `json:"nightly"`
	Clean                bool           `json:"clean"`
	Complete             bool           `json:"complete"`
	Balanced             bool           `json:"balanced"`
	StatementDifferences int            `json:"statement_differences"`
	Summary              report.Summary `json:"summary"`
	// Checks say what Clean covers. Balanced is only of payrecon's arithmetic.
	Checks report.Checks `json:"checks,omitempty"`
}

// Standing is the verdict on the report, as far as its notice tells.
func (n ReportNews) Standing() report.Standing {
	s := report.Standing{OutOfBalance: !n.Balanced, Incomplete: !n.Complete, OpenExceptions: n.Summary.OpenExceptions, StatementDifferences: n.StatementDifferences}
	s.Late = n.Summary.Late
	s = s.With(n.Checks)
	s.DoubtfulInputs = s.Clean() && !n.Clean
	return s
}

// OfReport tells of the report. Its id covers its figures, because a restore uses a version number again, but no wording.
// All reports have one subject, so that a superseded version is never the last to arrive.
func OfReport(r report.Report, nightly bool) Notice {
	news := ReportNews{sourceOf(r.Institution), r.Version, r.Range, nightly, r.Clean(), r.Complete, r.Balanced(), r.StatementDifferences(), r.Summary, nil}
	figures, _ := json.Marshal(news)
	news.Checks = r.Checks().WithoutFigures()
	return newNotice(r.Institution, reportIssued, "reports", string(figures), r.IssuedAt, news)
}
