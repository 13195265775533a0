package recon

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"time"
)

// NoticeType says what a notice tells. A transfer's is "transfer." and then its new state.
type NoticeType string

// The types that are not named after a transfer's state.
const (
	fundsReturned  NoticeType = "transfer.funds_returned"
	rowTurnedAway  NoticeType = "request.turned_away"
	reportIssued   NoticeType = "report.issued"
	dispatchPaused NoticeType = "dispatch.paused"
	StageFailed    NoticeType = "stage.failed"
	StageRecovered NoticeType = "stage.recovered"
)

// Notice is something that other systems are told. It holds no account number, and so no name,
// note or error text either, which might quote one.
type Notice struct {
	// ID is derived from what is told, so that a restored database arrives at the same one.
	ID   Digest
	Type NoticeType
	// Subject is what it is about. The notices of one subject are delivered in order.
	Subject string
	At      time.Time
	Data    json.RawMessage
}

// noticeSource begins the data of every notice.
type noticeSource struct {
	Institution RoutingNumber `json:"institution"`
	Environment string        `json:"environment"`
}

func (i Institution) noticeSource() noticeSource { return noticeSource{i.RoutingNumber, i.Environment} }

// newNotice takes an occasion that tells the notice from all others of its type and subject.
func newNotice[Data any](i Institution, kind NoticeType, subject, occasion string, at time.Time, data Data) Notice {
	text, _ := json.Marshal(data) // no notice holds anything that can fail to encode
	return Notice{digestOf(string(i.RoutingNumber), i.Environment, string(kind), subject, occasion), kind, subject, at, text}
}

func transferSubject(id BusinessID) string { return "transfer " + string(id) }

// Told lists what has been told of one transfer, in order.
type Told []string

const toldReturned = "returned"

// headline is the last state that was told.
func (t Told) headline() string {
	for _, word := range slices.Backward(t) {
		if word != toldReturned {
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

// TransferNotices returns what is news about a transfer, and told with that added. A transfer that
// only another system sent is never news.
func (i Institution) TransferNotices(it *Item, told Told) ([]Notice, Told) {
	s := &it.Status
	if s.Historical && s.Attempts == 0 {
		return nil, told
	}
	var notices []Notice
	tell := func(kind NoticeType, word string) {
		// The count keeps a receiver from dropping, as a repeat, the return to an earlier state.
		occasion := word + " " + strconv.Itoa(told.count(word))
		notices = append(notices, newNotice(i, kind, transferSubject(it.BusinessID()), occasion, it.newestFact(), i.transferData(it)))
		told = append(slices.Clip(told), word)
	}
	if state, word := it.headline(); word != "" && word != told.headline() {
		tell(NoticeType("transfer."+state), word)
	}
	if s.Funds == Returned && told.count(toldReturned) == 0 {
		tell(fundsReturned, toldReturned)
	}
	return notices, told
}

// headline is the transfer's state, if that is worth telling, and the word by which it is
// remembered. A hold or a refusal after a release is a new one.
func (it *Item) headline() (state, word string) {
	switch s := &it.Status; {
	case s.Outcome != NoOutcome && s.Outcome != Pending:
		return string(s.Outcome), string(s.Outcome)
	case s.Submission == Cancelled:
		return string(Cancelled), string(Cancelled)
	case s.Submission == Held || s.Submission == Refused:
		releases := 0
		for i := range it.Transfer.Observations {
			if it.Transfer.Observations[i].Kind == Release {
				releases++
			}
		}
		return string(s.Submission), fmt.Sprintf("%s/%s/%d", s.Submission, s.hold, releases)
	default:
		return "", ""
	}
}

// newestFact is the time of the transfer's latest observation or event. A posting has only a date.
func (it *Item) newestFact() time.Time {
	at := it.Transfer.StagedAt
	for i := range it.Transfer.Observations {
		at = latest(at, it.Transfer.Observations[i].At)
	}
	for i := range it.Events {
		at = latest(at, it.Events[i].ReceivedAt)
	}
	return at
}

type transferData struct {
	noticeSource
	BusinessID BusinessID `json:"business_id"`
	BatchID    string     `json:"batch_id,omitempty"`
	RequestID  RequestID  `json:"request_id,omitempty"`
	TrackID    TrackID    `json:"track_id,omitempty"`
	Amount     Cents      `json:"amount"`
	Submission Submission `json:"submission"`
	Outcome    Outcome    `json:"outcome"`
	Funds      Funds      `json:"funds"`
	Hold       HoldReason `json:"hold,omitempty"`
	Reason     string     `json:"reason,omitempty"`
}

func (i Institution) transferData(it *Item) transferData {
	t, s := it.Transfer, &it.Status
	data := transferData{i.noticeSource(), t.BusinessID, t.BatchID, it.RequestID(), it.TrackID(), t.Amount, s.Submission, s.Outcome, s.Funds, s.hold, s.Reason}
	if s.Submission == Cancelled {
		data.Reason = "" // a person typed it
	}
	return data
}

// RejectionNotice tells that a row will not be paid.
func (i Institution) RejectionNotice(r *Rejection) Notice {
	subject := transferSubject(cmp.Or(r.BusinessID, BusinessID(r.Origin)))
	return newNotice(i, rowTurnedAway, subject, r.Origin, r.StagedAt, struct {
		noticeSource
		BusinessID BusinessID `json:"business_id"`
		Amount     Cents      `json:"amount"`
		Reason     string     `json:"reason"`
	}{i.noticeSource(), r.BusinessID, r.Amount, r.Reason})
}

// StageNotice tells that a stage began to fail, or stopped failing, in the given run.
func (i Institution) StageNotice(kind NoticeType, stage, runID string, at time.Time) Notice {
	return newNotice(i, kind, "stage "+stage, runID+" "+at.UTC().Format(time.RFC3339), at, struct {
		noticeSource
		Stage string `json:"stage"`
		RunID string `json:"run_id"`
	}{i.noticeSource(), stage, runID})
}

// PauseNotice tells that dispatch has paused itself.
func (i Institution) PauseNotice(reason string, at time.Time) Notice {
	return newNotice(i, dispatchPaused, "dispatch", at.UTC().Format(time.RFC3339Nano), at, struct {
		noticeSource
		Reason string `json:"reason"`
	}{i.noticeSource(), reason})
}

// ReportNews is the data of a report.issued notice.
type ReportNews struct {
	noticeSource
	Version int `json:"version"`
	Range
	Nightly              bool    `json:"nightly"`
	Clean                bool    `json:"clean"`
	Complete             bool    `json:"complete"`
	Balanced             bool    `json:"balanced"`
	StatementDifferences int     `json:"statement_differences"`
	Summary              Summary `json:"summary"`
}

// Standing is the verdict on the report, as far as its notice tells.
func (n ReportNews) Standing() Standing {
	s := Standing{OutOfBalance: !n.Balanced, Incomplete: !n.Complete, OpenExceptions: n.Summary.OpenExceptions, StatementDifferences: n.StatementDifferences}
	s.DoubtfulInputs = s.Clean() && !n.Clean
	return s
}

// Notice tells of the report. Its id covers its figures, because a restore uses a version number again.
// All reports have one subject, so that a superseded version is never the last to arrive.
func (r Report) Notice(nightly bool) Notice {
	news := ReportNews{r.Institution.noticeSource(), r.Version, r.Range, nightly, r.Clean(), r.Complete, r.Balanced(), r.StatementDifferences(), r.Summary}
	figures, _ := json.Marshal(news)
	return newNotice(r.Institution, reportIssued, "reports", string(figures), r.IssuedAt, news)
}
