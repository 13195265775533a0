package jobs

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"payrecon/fixtures/simulator"
	"payrecon/jobs/internal/ingest"
	"payrecon/jobs/internal/job"
	"payrecon/recon"
)

func (b *bench) setFloors(floors map[recon.Rail]recon.Cents) {
	b.reopen(func(r *recon.Rules) { r.Floors = floors })
}

// closeRTP imports a quiet day's totals.
func (b *bench) closeRTP(day recon.Date, balance string) {
	b.t.Helper()
	const header = "date,rail,sent_count,sent_amount,received_count,received_amount,closing_balance"
	must(b.Ingest().ImportStatement(b.t.Context(), b.input("rtp.csv", header, fmt.Sprintf("%s,RTP,0,0,0,0,%s", day, balance)), ingest.ImportOptions{}))
}

func TestEachFallUnderAFloorIsToldOnceAndHoldsNoPayment(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	hooks, box := b.receiveHooks(), b.receiveMail()
	told := func() (types []string) {
		b.clock.advance(time.Minute)
		b.run(job.Notify)
		for _, h := range hooks.take() {
			if strings.HasPrefix(h.Type, "liquidity.") {
				types = append(types, h.Type)
				mentions(t, h.Body, `"rail":"RTP"`, `"floor":"900.00"`, `"closing_date":"2026-06-01"`)
			}
		}
		return types
	}
	pay := func(amount simulator.Cents) {
		request := b.requests.Take(1)[0]
		request.Amount, request.Fee = amount, 0
		b.stage(request)
		must(b.Store.AdmitStaged(t.Context(), b.Now()))
	}
	floors := map[recon.Rail]recon.Cents{recon.RTP: 900_00, recon.FedNow: 900_00}
	b.setFloors(floors)
	equal(t, "with no position", told(), nil)
	b.closeRTP(tuesday-1, "1000.00")
	pay(100_00)
	equal(t, "at the floor", told(), nil)

	pay(2000_00)
	equal(t, "under it", told(), []string{"liquidity.low"})
	subject, body := box.only(t)
	equal(t, "subject", subject, "payrecon 2026-06-02 (sandbox): RTP position UNDER ITS FLOOR")
	mentions(t, body, "-$1,100.00, under its floor of $900.00", "2026-06-01 at $1,000.00, 1 day ago", "$2,100.00 queued")

	b.run(job.Dispatch)
	equal(t, "transfers", b.statuses(), map[string]int{"submitted/pending": 2})
	equal(t, "once they have left the queue", told(), nil)
	mentions(t, b.scrape(), `payrecon_liquidity_position_dollars{rail="RTP"} -1100`+"\n", `payrecon_liquidity_floor_dollars{rail="FedNow"} 900`+"\n",
		`payrecon_liquidity_balance_age_seconds{rail="RTP"} 43440`+"\n")
	equal(t, "FedNow has a position", strings.Contains(b.scrape(), `position_dollars{rail="FedNow"}`), false)

	b.closeRTP(tuesday-1, "3000.00")
	equal(t, "back", told(), []string{"liquidity.restored"})
	equal(t, "mails since the first", len(box.mails), 0)
	pay(1)
	equal(t, "under it again", told(), []string{"liquidity.low"})
	box.only(t)

	b.setFloors(nil)
	equal(t, "without a floor", told(), nil)
	b.setFloors(floors)
	equal(t, "with it again", told(), []string{"liquidity.low"})
}

func TestAPositionIsTheSameOnceItsPaymentsAreMatched(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.closeRTP(tuesday-1, "1000.00")
	b.queue(6)
	b.run(job.Dispatch)
	b.receive(6)
	b.run(job.Pull)
	before := must(b.Reports.Positions(t.Context()))[0]
	onRTP := map[bool]recon.Total{}
	for _, e := range b.events() {
		if inbound := e.Direction == "Inbound"; e.Rail == "RTP" || e.Rail == "TCH" {
			onRTP[inbound] = onRTP[inbound].Plus(recon.Total{Count: 1, Amount: must(recon.ParseCents(e.Amount))})
		}
	}
	equal(t, "sent and received", map[bool]recon.Total{false: before.Sent, true: before.Received}, onRTP)

	equal(t, "matched", b.night(tuesday+1).Report.Summary.Matched, 12)
	equal(t, "position", must(b.Reports.Positions(t.Context()))[0], before)

	b.closeRTP(tuesday, "70.00")
	equal(t, "after the next closing balance", must(b.Reports.Positions(t.Context()))[0].Headline(), "$70.00")
}
