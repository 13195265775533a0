package recon_test

import (
	"flag"
	"fmt"
	"os"
	"testing"
	"time"

	"pgregory.net/rapid"

	"payrecon/recon"
)

// TestMain makes the property tests repeat. To explore, run them with -rapid.seed=0 -rapid.checks=100000.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "500", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

// A world is a few payments' worth of facts, with settings. Its identifiers come from small
// pools, so that they collide in every way that they can.
type world struct {
	recon.Judge
	// all has each fact once, under an ID of its own.
	all []any
}

func factsFrom(list []any) recon.Facts {
	var facts recon.Facts
	for _, fact := range list {
		addFact(&facts, fact)
	}
	return facts
}

func (w world) group(list []any) []*recon.Item { return w.Rules.Group(factsFrom(list)) }

func (w world) report(list []any) tallied {
	return reportOn(w.Judge, recon.Range{tuesday, tuesday + 4}, factsFrom(list))
}

func oneOf[T any](t *rapid.T, choices ...T) T { return rapid.SampledFrom(choices).Draw(t, "choice") }

func upTo(t *rapid.T, most int) int { return rapid.IntRange(0, most).Draw(t, "count") }

func drawTrackID(t *rapid.T) recon.TrackID {
	return oneOf[recon.TrackID](t, "trk-1", "trk-2", "", "trk-3", "TRK-1", "req-1", "0000")
}

func drawRequestID(t *rapid.T) recon.RequestID {
	return oneOf[recon.RequestID](t, "", "req-1", "req-2", "req-3", "req-9", "none")
}

func drawReceiptID(t *rapid.T) recon.ReceiptID {
	return oneOf[recon.ReceiptID](t, "rcpt-1", "", "rcpt-2", "RCPT-1", "N/A")
}

func drawTime(t *rapid.T) time.Time {
	return noon.Add(oneOf[time.Duration](t, 0, 1, 8, 24, -24, 100, 130) * time.Hour)
}

func drawWorld(t *rapid.T) world {
	w := world{Judge: weekLater()}
	w.Now = noon.Add(oneOf[time.Duration](t, 168, 0, 30) * time.Hour)
	w.Covered = coveredDays(tuesday-1, tuesday+oneOf[recon.Date](t, 9, 0, 1))
	w.Rules.Reading.API, w.Rules.Reading.KeyByContent = oneOf(t, recon.PIPA, recon.Legacy), oneOf(t, false, true)
	w.Rules.Match.OtherChannels, w.Rules.Match.StartDate = oneOf(t, true, false), oneOf(t, 0, tuesday, tuesday+1)
	w.Rules.Match.TransactionCodes = oneOf(t, nil, []string{"RTP"})

	var list given
	for n := range upTo(t, 3) {
		list = append(list, withFee(transferNo(n+1, drawHistory(t)...), oneOf[recon.Cents](t, 0, 50)))
	}
	events := map[recon.Digest]bool{}
	for range upTo(t, 5) {
		if e := drawEvent(t); !events[e.Digest] {
			list, events[e.Digest] = append(list, e), true
		}
	}
	for range upTo(t, 4) {
		list = append(list, drawPosting(t))
	}
	facts := list.facts()
	nextID := func() recon.FactID { return recon.FactID(len(w.all) + 1) }
	for _, transfer := range facts.Transfers {
		transfer.ID = nextID()
		w.all = append(w.all, transfer)
	}
	for _, e := range facts.Events {
		e.ID = nextID()
		w.all = append(w.all, e)
	}
	for _, p := range facts.Postings {
		p.ID = nextID()
		w.all = append(w.all, p)
	}
	for n := range upTo(t, 1) {
		w.all = append(w.all, recon.Rejection{ID: nextID(), Origin: fmt.Sprint(n), BusinessID: "PAY-1", Amount: 1, StagedAt: drawTime(t)})
	}
	return w
}

// drawHistory ignores what dispatch and the operator's tools would allow: the fold must be safe without them.
func drawHistory(t *rapid.T) history {
	var all history
	for range upTo(t, 4) {
		switch upTo(t, 4) {
		case 0:
			all = append(all, oneOf(t, postedAt(drawTime(t)), postedLegacy), takenAs(drawTrackID(t)))
		case 1:
			all = append(all, oneOf(t, posted, postedLegacy), drawAnswer(t))
		case 2:
			lookup := foundWith(recon.Details{
				TrackID: drawTrackID(t), Status: oneOf(t, "Accepted", "Pending", "Rejected", "Failed", "Odd"),
				Amount: oneOf[recon.Cents](t, 0, 100_00, 90_00), ReceiptID: drawReceiptID(t), ReversalReceiptID: oneOf[recon.ReceiptID](t, "", "rcpt-2"),
			})
			lookup.Asked = oneOf(t, "", lookup.TrackID)
			all = append(all, lookup)
		case 3:
			elsewhere := sentElsewhereAs(drawTrackID(t))
			elsewhere.RequestID = drawRequestID(t)
			all = append(all, oneOf(t, elsewhere, renamed("trk-1", "trk-2"), settledAs(recon.Accepted), settledAs(recon.Failed)))
		default:
			all = append(all, drawAftermath(t)...)
		}
	}
	return all
}

func drawAnswer(t *rapid.T) recon.Observation {
	return oneOf(t, timedOut, processDied, answered(429), answered(422, "70008"), answered(422, "79999"),
		answered(500), answered(409, "70080"), answered(503, "70715"))
}

func drawAftermath(t *rapid.T) history {
	return oneOf(t, history{releaseOrder}, history{cancelOrder}, history{heldLate}, history{barredByFile},
		history{missedAfter(1)}, thenAbsent(), history{posted}, history{drawAnswer(t)}, history{posted, drawAnswer(t)})
}

func drawEvent(t *rapid.T) recon.Event {
	changes := []string{
		"PmtHubTrakId=" + string(drawTrackID(t)), "X-Request-ID=" + string(drawRequestID(t)), "TrnRcptId=" + string(drawReceiptID(t)),
		"EventTimeDt=" + drawTime(t).UTC().Format("2006-01-02T15:04:05"),
	}
	for range upTo(t, 2) {
		changes = append(changes, oneOf(t,
			"TransferFee=0.50", "PmtRailType=FedNow", "EventUniqueId=a", "EventUniqueId=", "EventTimeDt=never", "XferAmt=90",
			"XferAmt=", "DrAcctId=9", "OriginalTxnDirection=Inbound", "InstId=011000015"))
	}
	return event(oneOf(t, "DrPmt/Acpt", "DrPmt/Rej", "CrPmt/Acpt", "CrPmt/Dlvr", "CrPmt/Fail", "DrPmt/Odd"), changes...)
}

func drawPosting(t *rapid.T) recon.Posting {
	return coded(onAccount(dated(naming(credit(oneOf[recon.Cents](t, -100_00, 100_00, -100_50, -50, 100_50, 50, -90_00)), drawReceiptID(t), string(drawTrackID(t))+" "+string(drawRequestID(t))), recon.DateOf(drawTime(t))), oneOf[recon.Account](t, "1111", "001111", "2222")), oneOf(t, "RTP", "ATM"))
}
