package store

import (
	"context"
	"fmt"
	"time"

	"payrecon/recon"
)

// Ruling is one person's decision on one or many exceptions.
type Ruling struct {
	By      recon.Person
	Targets []Target
	Kind    recon.DecisionKind
	Note    string
	// Code goes with an explanation, and Owner with an assignment.
	Code  recon.ReasonCode
	Owner string
	// With names the other side of a tie, by any identifier. Empty accepts each target's one suggestion.
	With string
}

// Target is an exception, with the basis on which the person saw it.
type Target struct {
	ID    recon.ExceptionID
	Basis string
}

// Decide takes the decision on each target that allows it, and says why the others do not. The
// caller holds the report's lock.
func (s *Store) Decide(ctx context.Context, ruling Ruling, now time.Time) (refused map[recon.ExceptionID]recon.Refusal, err error) {
	if len(ruling.Targets) > ChunkSize {
		return nil, recon.Refusal(fmt.Sprintf("that is %d exceptions: decide at most %d at once", len(ruling.Targets), ChunkSize))
	}
	ruling.Note, ruling.Owner, ruling.Code = recon.OneLine(ruling.Note), recon.OneLine(ruling.Owner), recon.ReasonCode(storable(string(ruling.Code)))
	err = s.write(ctx, func(w *writer) error {
		h := hearing{writer: w, Ruling: ruling, into: newDossiers(), refused: map[recon.ExceptionID]recon.Refusal{}}
		refused = h.refused
		return inTurn(func() error { return h.open(ctx, now) }, func() error { return h.conclude(ctx) })
	})
	return refused, err
}

// hearing is the work of one ruling.
type hearing struct {
	*writer
	Ruling
	judge recon.Judge
	into  *dossiers
	keys  map[recon.ExceptionID]recon.ItemKey
	items map[recon.ItemKey]*recon.Item
	// others has what each target of a tie could be joined to.
	others  map[recon.ExceptionID][]recon.ItemKey
	refused map[recon.ExceptionID]recon.Refusal
}

func (h *hearing) open(ctx context.Context, now time.Time) (err error) {
	ids := arrayOf(h.Targets, func(t *Target) recon.ExceptionID { return recon.ExceptionID(storable(string(t.ID))) })
	if h.judge, err = h.tx.judge(ctx, now); err != nil {
		return err
	}
	if h.keys, err = h.openItems(ctx, h.into, ids); err == nil && h.Kind == recon.ProposeTie {
		err = h.openOthers(ctx, ids)
	}
	h.items = itemsByKey(h.rules.Group(h.into.Facts))
	return err
}

func (h *hearing) openOthers(ctx context.Context, ids []recon.ExceptionID) error {
	h.others = map[recon.ExceptionID][]recon.ItemKey{}
	if h.With != "" {
		named, err := h.openNamed(ctx, h.into, h.With)
		for _, id := range ids {
			h.others[id] = named
		}
		return err
	}
	suggested, err := h.candidates(ctx, ids)
	if err != nil {
		return err
	}
	var all []recon.ExceptionID
	for _, candidates := range suggested {
		all = append(all, arrayOf(candidates, func(c *Candidate) recon.ExceptionID { return c.ID })...)
	}
	keys, err := h.openItems(ctx, h.into, all)
	for id, candidates := range suggested {
		h.others[id] = arrayOf(candidates, func(c *Candidate) recon.ItemKey { return keys[c.ID] })
	}
	return err
}

func (h *hearing) conclude(ctx context.Context) error {
	log, err := h.beginExceptionLog(ctx, h.judge)
	if err != nil {
		return err
	}
	var added addition
	var actions []recon.ManualAction
	decided := map[recon.ItemKey]recon.Decision{}
	for _, target := range h.Targets {
		decision, beside, refusal := h.decide(target)
		// Both sides of one suggestion may be among the targets.
		first, again := decided[decision.Item]
		if refusal == "" && again && first.Payment != decision.Payment {
			refusal = recon.Refusal("its posting has just been proposed for " + first.Payment.InWords())
		}
		if refusal != "" {
			h.refused[target.ID] = refusal
		}
		if refusal != "" || again {
			continue
		}
		decided[decision.Item] = decision
		added.Decisions, added.decidedIn = append(added.Decisions, decision), append(added.decidedIn, beside)
		actions = append(actions, recon.ManualAction{
			At: decision.At, Actor: decision.Actor, Action: string(decision.Kind),
			Subject: string(h.rules.Institution.ExceptionID(decision.Item)), Reason: decision.Story(),
		})
	}
	for id := range h.keys {
		log.lookedAt = append(log.lookedAt, id)
	}
	for key := range h.items {
		log.lookedAt = append(log.lookedAt, h.rules.Institution.ExceptionID(key))
	}
	items, err := h.file(ctx, h.into, added)
	if err != nil {
		return err
	}
	return inTurn(
		func() error { return h.audit(ctx, actions...) },
		func() error { return h.outdateReopened(ctx, added, items) },
		func() error { return log.add(ctx, h.into, verdictsOn(h.judge, items)) },
		func() error { return log.finish(ctx, false) },
	)
}

// outdateReopened is for the versions that counted on an approval which is now undone.
func (h *hearing) outdateReopened(ctx context.Context, added addition, items []*recon.Item) error {
	if h.Kind != recon.Reopen || len(added.Decisions) == 0 {
		return nil
	}
	reopened, first := dossierSet{}, h.rules.DateOf(h.judge.Now)
	for _, beside := range added.decidedIn {
		reopened.add(beside[0])
	}
	for _, it := range items {
		if reopened.has(h.into.home[it.Anchor]) {
			first = min(first, h.rules.Span(it).From)
		}
	}
	return h.outdateSince(ctx, recon.ReopeningNews, first, h.judge.Now)
}

// decide returns the decision on one target, with the dossiers that it belongs in.
func (h *hearing) decide(target Target) (d recon.Decision, beside [2]dossierID, refusal recon.Refusal) {
	d = recon.Decision{Item: h.keys[target.ID], Kind: h.Kind, At: h.judge.Now, Actor: h.By.Name, Note: h.Note, Owner: h.Owner, Code: h.Code}
	it := h.items[d.Item]
	if d.Item == "" {
		return d, beside, "there is no such exception"
	}
	if it == nil {
		payment, refusal := recon.ForbidsOnTied(h.items, d, h.By)
		return d, h.homes(payment, payment), refusal
	}
	verdict, other := h.judge.Verdict(it), it
	if refusal = verdict.Forbids(d, h.By); refusal != "" {
		return d, beside, refusal
	}
	if d.Kind != recon.Assign && d.Kind != recon.AddNote && target.Basis != verdict.Basis() {
		return d, beside, "it has changed since you saw it: look at it again"
	}
	if payment := verdict.TiesTo(); d.Kind == recon.Approve && payment != "" && h.items[payment] == nil {
		return d, beside, "its payment has become part of another: decline this, and tie it again"
	}
	if d.Kind == recon.ProposeTie {
		others := h.others[target.ID]
		if len(others) != 1 || h.items[others[0]] == nil {
			return d, beside, "name the one payment or posting to tie it to"
		}
		if h.With == "" && !stillPair(it, h.items[others[0]]) {
			return d, beside, "its suggestion no longer fits: name the payment or posting to tie it to"
		}
		if other = h.items[others[0]]; other.Kind == recon.PostingItem {
			it, other = other, it
		}
		verdict, d.Item, d.Payment = h.judge.Verdict(it), it.Key, other.Key
		refusal = verdict.ForbidsTie(other, d, h.By)
	}
	d.Fingerprint = verdict.Fingerprint()
	return d, h.homes(it, other), refusal
}

// stillPair checks a suggestion, which is as old as the last report.
func stillPair(one, other *recon.Item) bool {
	key, lacks := one.Pairing()
	otherKey, otherLacks := other.Pairing()
	return lacks && otherLacks && key == otherKey
}

func (h *hearing) homes(one, other *recon.Item) [2]dossierID {
	if one == nil {
		return [2]dossierID{}
	}
	return [2]dossierID{h.into.home[one.Anchor], h.into.home[other.Anchor]}
}
