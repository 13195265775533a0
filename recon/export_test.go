package recon

import "time"

// The tests are outside the package, so that they can share their builders with those of report and notice.

const HoldLate, HoldOverAmount, HoldOverDaily, NamedByEvent = holdLate, holdOverAmount, holdOverDaily, namedByEvent

var (
	ErrNotAnAmount, ErrFractionOfCent, ErrAmountTooLarge = errNotAnAmount, errFractionOfCent, errAmountTooLarge

	PairUp = pairUp
)

func (p Payment) ContentDigest() Digest         { return p.digest() }
func (v *Verdict) Also() []ExceptionType        { return v.also }
func (c Calendar) Due(day Date, lag int) Date   { return c.due(day, lag) }
func (r Rules) Settlements(it *Item) []Movement { return r.settlements(it) }
func (s Submission) MayHaveLeft() bool          { return s.mayHaveLeft() }
func (it *Item) HasUnexplainedCode() bool       { return it.network.unexplainedCode() }
func (it *Item) StatedFees() []Cents            { return it.network.fees }

// Store admits a request unchecked, as an earlier release may have.
func (g *Register) Store(request Request, at time.Time) { g.admit(g.newTransfer(request, at), nil) }
