package speed

import (
	"encoding/binary"
	"fmt"
	"iter"
	"math/rand/v2"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // the data must not depend on the machine's zone files

	"github.com/google/uuid"

	"payrecon/fixtures/simulator"
	"payrecon/recon"
	"payrecon/recon/report"
)

const (
	seed = 1
	// coreCutoff is the hour from which the core posts on the next business day.
	coreCutoff = 22
	// eventDelay is how long after its send a payment has its outcome.
	eventDelay = 2340 * time.Millisecond
)

var (
	newYork = must(time.LoadLocation("America/New_York"))
	// firstDay is a Monday, with no holiday in the five weeks that follow.
	firstDay = must(recon.ParseDate("2026-07-13"))

	breakTypes = []recon.ExceptionType{
		"amount_mismatch", "missing_posting", "duplicate_posting", "missing_reversal",
		"event_without_request", "account_mismatch", "posting_without_payment", "outcome_unknown",
	}
)

// traffic is a bank's payments, evenly spread over each day. In every hundred, ten are inbound, two
// are rejected and refunded, and two have a fee. On the first day one is an exception. Later days
// have none, so that every night from the third has as many open items.
type traffic struct {
	perDay int
	// oneAmount puts every payment on one account, for one amount.
	oneAmount bool
	// anonymous makes every payment a plain one whose posting has no identifier, so neither matches.
	anonymous bool
	// allBroken makes every payment an exception.
	allBroken bool
	// manyBroken makes one in ten an exception.
	manyBroken bool
	// backlog makes one in five an exception on the first day, for every later night to carry.
	backlog bool
	// sound leaves out the exceptions and the fees.
	sound bool
	// allAccepted leaves out the rejections, so that a sound payment has one entry and one posting.
	allAccepted bool
}

func (t traffic) String() string {
	return fmt.Sprintf("n%d_%t_%t_%t_%t_%t", t.perDay, t.oneAmount, t.anonymous, t.allBroken, t.sound, t.allAccepted)
}

// payment is one item of a report.
type payment struct {
	serial             uint64
	at                 time.Time
	postDate           recon.Date
	amount, fee        recon.Cents
	customer, other    int
	rail               recon.Rail
	requestID, eventID uuid.UUID
	inbound, rejected  bool
	anonymous          bool
	broken             recon.ExceptionType
}

// payments gives a day's payments in order of time. They are drawn anew at each call, so no file's
// size costs memory.
func (t traffic) payments(day recon.Date) iter.Seq[payment] {
	return func(yield func(payment) bool) {
		dice, midnight := rand.New(rand.NewPCG(seed, uint64(day))), day.Start(newYork)
		for i := range t.perDay {
			p := payment{
				serial: uint64(int(day-firstDay)*t.perDay + i),
				at:     midnight.Add(time.Duration(i*86_000/t.perDay) * time.Second),
				amount: recon.Cents(500 + dice.IntN(900_000)), customer: dice.IntN(200_000), other: dice.IntN(5_000_000),
				rail:      [...]recon.Rail{recon.RTP, recon.RTP, recon.FedNow}[dice.IntN(3)],
				requestID: randomID(dice), eventID: randomID(dice), postDate: day,
			}
			if p.at.Hour() >= coreCutoff {
				p.postDate++
			}
			for !isBusinessDay(p.postDate) {
				p.postDate++
			}
			if t.oneAmount {
				p.amount, p.customer = 250_00, 1
			}
			switch place := i % 100; {
			case t.anonymous:
				p.anonymous = true
			case t.allBroken:
				p.broken = breakTypes[i%len(breakTypes)]
			case t.manyBroken && place%10 == 0:
				p.broken = breakTypes[i/10%len(breakTypes)]
			case t.backlog && place%5 == 0 && day == firstDay:
				p.broken = breakTypes[i/5%len(breakTypes)]
			case place == 0 && day == firstDay && !t.sound:
				p.broken = breakTypes[i/100%len(breakTypes)]
			case place%10 == 5:
				p.inbound = true
			case place%50 == 17 && !t.allAccepted:
				p.rejected = true
			case place%50 == 33 && !t.sound:
				p.fee = 50
			}
			p.rejected = p.rejected || p.broken == "missing_reversal"
			if !yield(p) {
				return
			}
		}
	}
}

func isBusinessDay(day recon.Date) bool { return recon.Calendar{}.IsBusinessDay(day) }

func randomID(dice *rand.Rand) (id uuid.UUID) {
	binary.BigEndian.PutUint64(id[:8], dice.Uint64())
	binary.BigEndian.PutUint64(id[8:], dice.Uint64())
	id[6], id[8] = id[6]&0x0f|0x40, id[8]&0x3f|0x80
	return id
}

func (p payment) hasRequest() bool {
	return !p.inbound && p.broken != "event_without_request" && p.broken != "posting_without_payment"
}

func (p payment) hasEvent() bool {
	return p.broken != "outcome_unknown" && p.broken != "posting_without_payment"
}

// trackID and receiptID multiply by a number prime to their range, which scatters them with no repeat.
func (p payment) trackID() string {
	return fmt.Sprintf("%sTTN6Z%09d", p.at.Format("20060102"), p.serial*387_420_489%1_000_000_000)
}

// networkID ends in the sending bank's routing number.
func (p payment) networkID() string {
	if p.inbound {
		return "M" + p.trackID() + otherBank
	}
	return "M" + p.trackID() + simulator.RoutingNumber
}

// receiptID is that of the payment's nth posting, from 0.
func (p payment) receiptID(nth uint64) string {
	const span = 1 << 44
	return "J" + strings.ToUpper(strconv.FormatUint(span+(p.serial*2+nth)*0x9e3779b97f4a7c15%span, 32))
}

func account(holder int) string { return fmt.Sprintf("%08d", 100_000+holder) }
func company(holder int) string { return "Example Trading " + strconv.Itoa(holder) + " LLC" }

// posting is one row of the ledger. A debit is negative.
type posting struct {
	account                           string
	amount                            recon.Cents
	receiptID, reference, description string
}

func (p payment) postings() []posting {
	own := posting{account(p.customer), -p.amount, p.receiptID(0), "", "Instant payment"}
	switch {
	case p.broken == "missing_posting", p.broken == "outcome_unknown":
		return nil
	case p.broken == "duplicate_posting":
		return []posting{own, own}
	case p.broken == "amount_mismatch":
		own.amount -= 9_00
	case p.broken == "account_mismatch":
		own.account = account(p.customer + 1)
	case p.anonymous:
		own.receiptID = ""
	case p.inbound:
		own.amount = p.amount
	case p.rejected && p.broken == "":
		return []posting{own, {own.account, p.amount, p.receiptID(1), p.trackID(), "Reversal"}}
	case p.fee > 0:
		return []posting{own, {own.account, -p.fee, p.receiptID(1), p.trackID(), "Fee"}}
	}
	return []posting{own}
}

// findings are the figures of a report that the data decides.
type findings struct {
	Counts report.Counts
	// Open are the open exceptions, with those carried forward.
	Open     map[recon.ExceptionType]recon.Total
	Postings recon.Total
}

// planted is what a report on days must find, given the payments through lastPaid and the ledger
// through the last of days.
func (t traffic) planted(days recon.Range, lastPaid recon.Date) findings {
	want := findings{Open: map[recon.ExceptionType]recon.Total{}}
	for day := range (recon.Range{From: firstDay, To: lastPaid}).Days() {
		for p := range t.payments(day) {
			if days.Has(p.postDate) {
				for _, row := range p.postings() {
					want.Postings.Add(row.amount)
				}
			}
			switch {
			case p.anonymous:
				want.addException("missing_posting", p.amount, days.Has(day))
				want.addException("posting_without_payment", p.amount, days.Has(p.postDate))
			case p.broken != "":
				want.addException(p.broken, p.amount, days.Has(day))
			case days.Has(day) && p.postDate > days.To:
				want.Counts.Waiting++
			case days.Has(day):
				want.Counts.Matched++
			}
		}
	}
	want.Counts.Items = want.Counts.Matched + want.Counts.Waiting + want.Counts.Exceptions
	return want
}

func (f *findings) addException(kind recon.ExceptionType, amount recon.Cents, inRange bool) {
	total := f.Open[kind]
	total.Add(amount)
	if f.Open[kind] = total; inRange {
		f.Counts.Exceptions++
	}
}
