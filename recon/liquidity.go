package recon

import (
	"cmp"
	"fmt"
)

// Position estimates what the bank will have on one rail once the queue is sent. It is only ever
// shown or warned of: no payment is held on it.
type Position struct {
	Rail Rail `json:"rail"`
	// Available is the closing balance, plus Received, less Sent and Queued. A rail with no closing balance has none.
	Available Stated     `json:"position,omitzero"`
	Floor     Stated     `json:"floor,omitzero"`
	Watch     FloorWatch `json:"watch"`
	// Closing is the network's last closing balance, at the end of ClosedOn.
	Closing  Stated `json:"closing_balance,omitzero"`
	ClosedOn Date   `json:"closing_date,omitzero"`
	// Received and Sent are the payments since then. Both are zero if there were too many to count.
	Received  Total `json:"received_since,omitzero"`
	Sent      Total `json:"sent_since,omitzero"`
	Uncounted bool  `json:"too_many_to_count,omitempty"`
	// Queued is the whole queue, since PayCenter may pick this rail for all of it.
	Queued Total `json:"queued"`
}

// FloorWatch says how a position stands to its floor.
type FloorWatch string

// The states. An unwatched floor is on a rail that has no position.
const (
	NoFloor        FloorWatch = "no_floor"
	FloorUnwatched FloorWatch = "unwatched"
	FloorMet       FloorWatch = "met"
	UnderFloor     FloorWatch = "under"
)

// Liquidity gathers the payments that have moved each rail since its last closing balance.
type Liquidity struct {
	rules Rules
	rails []Position
}

// Liquidity takes the records in order of date.
func (r Rules) Liquidity(records []RecordDay, queued Total) *Liquidity {
	l := &Liquidity{rules: r}
	for _, rail := range Rails() {
		p := Position{Rail: rail, Queued: queued}
		p.Floor.Amount, p.Floor.Given = r.Floors[rail]
		for _, day := range records {
			if day.Rail == rail && day.Totals != nil && day.Totals.Closing.Given {
				p.Closing, p.ClosedOn = day.Totals.Closing, day.Date
			}
		}
		l.rails = append(l.rails, p)
	}
	return l
}

// Since is the day of the oldest of those balances, or zero if there is none. An item that ends before it moves no position.
func (l *Liquidity) Since() (day Date) {
	for _, p := range l.rails {
		if p.Closing.Given {
			day = min(cmp.Or(day, p.ClosedOn), p.ClosedOn)
		}
	}
	return day
}

// Add counts an item. Doubt counts against the bank: money that may have left has, and money that may have come has not.
func (l *Liquidity) Add(it *Item) {
	recorded := l.rules.Recorded(it)
	for _, m := range recorded {
		if m.Side == OnNetwork && m.Role == AsPayment {
			l.move(it.Rail(), m.Date, Total{1, m.Amount})
		}
	}
	if outcome := it.Status.Outcome; len(recorded) == 0 && it.IsPayment() && !it.network.inbound && (outcome == Pending || outcome == Conflict) {
		l.move(it.Rail(), l.rules.railDate(it.Rail(), it.since), Total{1, -it.Amount()})
	}
}

// AddRoutine counts payments of one shape.
func (l *Liquidity) AddRoutine(shape Routine, payments Total) {
	l.move(shape.Rail, shape.Settled, Total{payments.Count, shape.Signed(payments.Amount)})
}

// move takes money out of every rail, and brings it into none, while its own is unknown.
func (l *Liquidity) move(rail Rail, day Date, signed Total) {
	for i := range l.rails {
		switch p := &l.rails[i]; {
		case !p.Closing.Given || day <= p.ClosedOn:
		case signed.Amount < 0 && cmp.Or(rail, p.Rail) == p.Rail:
			p.Sent.Merge(Total{signed.Count, -signed.Amount})
		case rail == p.Rail:
			p.Received.Merge(signed)
		}
	}
}

// Positions has one for each rail. Unless all the payments since were counted, none is.
func (l *Liquidity) Positions(counted bool) (all []Position) {
	for _, p := range l.rails {
		if p.Closing.Given {
			if p.Uncounted = !counted; p.Uncounted {
				p.Received, p.Sent = Total{}, Total{}
			}
			p.Available = Stated{p.Closing.Amount + p.Received.Amount - p.Sent.Amount - p.Queued.Amount, true}
		}
		switch {
		case !p.Floor.Given:
			p.Watch = NoFloor
		case !p.Available.Given:
			p.Watch = FloorUnwatched
		case p.Available.Amount < p.Floor.Amount:
			p.Watch = UnderFloor
		default:
			p.Watch = FloorMet
		}
		all = append(all, p)
	}
	return all
}

// IsLow says whether a fall under the floor goes on, given whether one did. A figure that is missing, or
// leaves payments out, ends none.
func (p Position) IsLow(wasLow bool) bool {
	return p.Watch == UnderFloor || wasLow && (p.Watch == FloorUnwatched || p.Watch == FloorMet && p.Uncounted)
}

// Headline is such as "$90.00, under its floor of $100.00".
func (p Position) Headline() string {
	figure, floor := p.Available.Amount.Dollars(), p.Floor.Amount.Dollars()
	switch {
	case p.Watch == FloorUnwatched:
		return fmt.Sprintf("not known, so its floor of %s is not watched", floor)
	case !p.Available.Given:
		return "not known"
	case p.Watch == UnderFloor:
		return fmt.Sprintf("%s, under its floor of %s", figure, floor)
	case p.Watch == FloorMet:
		return fmt.Sprintf("%s, with a floor of %s", figure, floor)
	default:
		return figure
	}
}

// Basis says what the figure is, and how old.
func (p Position) Basis(today Date) string {
	if !p.Closing.Given {
		return fmt.Sprintf("No %s record gives a closing balance.", p.Rail)
	}
	closed := fmt.Sprintf("The network closed %s at %s", p.ClosedOn, p.Closing.Amount.Dollars())
	if today > p.ClosedOn {
		closed += fmt.Sprintf(", %s ago", Plural(int(today-p.ClosedOn), "day"))
	}
	if p.Uncounted {
		return fmt.Sprintf("%s. Less %s queued. Payments since then are too many to count, and are left out, as is funding.", closed, p.Queued.Amount.Dollars())
	}
	return fmt.Sprintf("%s. Plus %s received since, less %s sent and %s queued. Later funding and drawdowns are left out.",
		closed, p.Received.Amount.Dollars(), p.Sent.Amount.Dollars(), p.Queued.Amount.Dollars())
}
