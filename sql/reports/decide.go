package reports

import (
	"context"
	"fmt"
	"time"

	"payrecon/recon"
	"payrecon/sql/internal/dossier"
	"payrecon/sql/pg"
)

// Ruling is one person's decision on one or many exceptions.
type Ruling struct {
	By      recon.Person
	Targets []Target
	Kind    recon.DecisionKind
	Note    string
	// Code and TakenUp go with an explanation, Owner with an assignment, and Rail with the giving of one.
	Code    recon.ReasonCode
	TakenUp recon.Date
	Rail    recon.Rail
	Owner   string
	// With names the other side of a tie, by any identifier. Empty accepts each target's one suggestion.
	// For a return's link it names the original, and a target's ID may be any identifier of the return.
	With string
	// FoundBy is any identifier of a target that no report has listed. Only its rail, or a tie to it, can be decided.
	FoundBy string

	// evidence is set by [Store.Attach], which also stores its bytes.
	evidence recon.Evidence
}

// Target is an exception, with the basis on which the person saw it.
type Target struct {
	ID    recon.ExceptionID
	Basis string
	// Owner is whom they saw it assigned to. It is nil if they were not shown that.
	Owner *string
}

// Decide takes the decision on each target that allows it, and says why the others do not. The
// caller holds the report's lock.
func (s *Store) Decide(ctx context.Context, ruling Ruling, now time.Time) (refused map[recon.ExceptionID]recon.Refusal, err error) {
	if len(ruling.Targets) > pg.ChunkSize {
		return nil, recon.Refusal(fmt.Sprintf("that is %d exceptions: decide at most %d at once", len(ruling.Targets), pg.ChunkSize))
	}
	ruling.Note, ruling.Owner, ruling.Code = recon.OneLine(ruling.Note), recon.OneLine(ruling.Owner), recon.ReasonCode(pg.Storable(string(ruling.Code)))
	err = dossier.Write(ctx, s.db, func(w *dossier.Writer) (err error) {
		refused, err = hear(ctx, w, ruling, now)
		return err
	})
	return refused, err
}

func hear(ctx context.Context, w *dossier.Writer, ruling Ruling, now time.Time) (map[recon.ExceptionID]recon.Refusal, error) {
	h := hearing{Writer: w, Ruling: ruling, into: dossier.NewSet(), refused: map[recon.ExceptionID]recon.Refusal{}}
	return h.refused, pg.InTurn(func() error { return h.open(ctx, now) }, func() error { return h.conclude(ctx) })
}

// hearing is the work of one ruling.
type hearing struct {
	*dossier.Writer
	Ruling
	judge recon.Judge
	into  *dossier.Set
	keys  map[recon.ExceptionID]recon.ItemKey
	items map[recon.ItemKey]*recon.Item
	// summaries are those among the targets.
	summaries []*recon.Item
	// others has what each target of a tie could be joined to.
	others  map[recon.ExceptionID][]recon.ItemKey
	refused map[recon.ExceptionID]recon.Refusal
}

func (h *hearing) open(ctx context.Context, now time.Time) (err error) {
	ids := pg.ArrayOf(h.Targets, func(t *Target) recon.ExceptionID { return recon.ExceptionID(pg.Storable(string(t.ID))) })
	if h.judge, err = dossier.NewJudge(ctx, h.Tx, now); err != nil {
		return err
	}
	if _, err = h.into.Find(ctx, h.Tx, h.FoundBy); err != nil {
		return err
	}
	if h.Kind.AboutLink() {
		err = h.openReturns(ctx)
	} else if h.keys, err = openItems(ctx, h.Tx, h.into, ids); err == nil && h.Kind == recon.ProposeTie {
		err = h.openOthers(ctx, ids)
	}
	if err == nil {
		h.summaries, err = summariesAmong(ctx, h.Tx, h.Rules, ids)
	}
	h.items = itemsByKey(append(h.Rules.Group(h.into.Facts), h.summaries...))
	for _, it := range h.summaries {
		h.keys[h.Rules.Institution.ExceptionID(it.Key)] = it.Key
	}
	return err
}

func (h *hearing) openOthers(ctx context.Context, ids []recon.ExceptionID) error {
	h.others = map[recon.ExceptionID][]recon.ItemKey{}
	if h.With != "" {
		named, err := openNamed(ctx, h.Tx, h.into, h.With)
		for _, id := range ids {
			h.others[id] = named
		}
		return err
	}
	suggested, err := New(h.DB).Suggestions(ctx, ids)
	if err != nil {
		return err
	}
	var all []recon.ExceptionID
	for _, candidates := range suggested {
		all = append(all, pg.ArrayOf(candidates, func(c *Candidate) recon.ExceptionID { return c.ID })...)
	}
	keys, err := openItems(ctx, h.Tx, h.into, all)
	for id, candidates := range suggested {
		h.others[id] = pg.ArrayOf(candidates, func(c *Candidate) recon.ItemKey { return keys[c.ID] })
	}
	return err
}

func (h *hearing) conclude(ctx context.Context) error {
	log, err := beginExceptionLog(ctx, h.Tx, h.judge)
	if err != nil {
		return err
	}
	var added dossier.Addition
	var actions []recon.ManualAction
	decided, tiedTo := map[recon.ItemKey]recon.Decision{}, map[recon.ItemKey]bool{}
	for _, target := range h.Targets {
		decision, beside, refusal := h.decide(target)
		// Both sides of one tie may be among the targets.
		first, again := decided[decision.Item]
		if refusal == "" && again && first.Payment != decision.Payment {
			refusal = recon.Refusal("its posting has just been proposed for " + first.Payment.InWords())
		} else if refusal == "" && !again && tiedTo[decision.Payment] {
			refusal = recon.Refusal("another posting has just been proposed for " + decision.Payment.InWords())
		}
		if refusal != "" {
			h.refused[target.ID] = refusal
		}
		if refusal != "" || again {
			continue
		}
		decided[decision.Item], tiedTo[decision.Payment] = decision, decision.Kind == recon.ProposeTie
		added.Decisions, added.Joins = append(added.Decisions, decision), append(added.Joins, beside)
		actions = append(actions, recon.ManualAction{
			At: decision.At, Actor: decision.Actor, Action: string(decision.Kind),
			Subject: string(h.Rules.Institution.ExceptionID(decision.Item)), Reason: decision.Story(),
		})
	}
	for id := range h.keys {
		log.lookedAt = append(log.lookedAt, id)
	}
	for key := range h.items {
		log.lookedAt = append(log.lookedAt, h.Rules.Institution.ExceptionID(key))
	}
	items, err := h.File(ctx, h.into, added)
	if err != nil {
		return err
	}
	for _, summary := range h.summaries {
		summary.TakeDecisions(h.into.Decisions)
		items = append(items, summary)
	}
	return pg.InTurn(
		func() error { return h.Audit(ctx, actions...) },
		func() error { return h.outdateReopened(ctx, added, items) },
		func() error { return log.add(ctx, h.into, verdictsOn(h.judge, items)) },
		func() error { return log.finish(ctx, false) },
	)
}

// outdateReopened is for the versions that counted on an approval which is now undone.
func (h *hearing) outdateReopened(ctx context.Context, added dossier.Addition, items []*recon.Item) error {
	if h.Kind != recon.Reopen && h.Kind != recon.Unlink || len(added.Decisions) == 0 {
		return nil
	}
	reopened, first := dossier.Bitmap{}, h.Rules.DateOf(h.judge.Now)
	for _, beside := range added.Joins {
		reopened.Add(beside[0])
	}
	for _, it := range items {
		if reopened.Has(h.into.Home(it.Anchor)) {
			first = min(first, h.Rules.Span(it).From)
		}
	}
	return h.OutdateSince(ctx, recon.ReopeningNews, first, h.judge.Now)
}

// decide returns the decision on one target, with the dossiers that it belongs in.
func (h *hearing) decide(target Target) (d recon.Decision, beside [2]dossier.ID, refusal recon.Refusal) {
	d = recon.Decision{Item: h.keys[target.ID], Kind: h.Kind, At: h.judge.Now, Actor: h.By.Name, Note: h.Note, Owner: h.Owner, Code: h.Code, TakenUp: h.TakenUp, Rail: h.Rail, Evidence: h.evidence}
	if d.Kind.AboutLink() {
		return h.decideLink(target, d)
	}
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
	if d.Kind == recon.Assign && target.Owner != nil {
		if refusal = verdict.ForbidsAssigning(d.Owner, *target.Owner); refusal != "" {
			return d, beside, refusal
		}
	}
	if d.TakenUp, refusal = h.judge.CheckTakeUp(&verdict, d); refusal != "" {
		return d, beside, refusal
	}
	if d.Kind == recon.ProposeTie {
		others := h.others[target.ID]
		if len(others) != 1 || h.items[others[0]] == nil {
			return d, beside, "name the one payment or posting to tie it to"
		}
		if h.With == "" && !stillPair(it, h.items[others[0]]) {
			return d, beside, "its suggestion no longer fits: name the payment or posting to tie it to"
		}
		if other = h.items[others[0]]; it.IsPayment() {
			it, other = other, it
		}
		verdict, d.Payment = h.judge.Verdict(it), other.Key
		refusal = verdict.ForbidsTie(new(h.judge.Verdict(other)), d, h.By)
	}
	bearer := verdict.Bearer(d.Kind)
	d.Item, d.Fingerprint = bearer.Key, bearer.Fingerprint()
	return d, h.homes(it, other), refusal
}

// stillPair checks a suggestion, which is as old as the last report.
func stillPair(one, other *recon.Item) bool {
	key, lacks := one.Pairing()
	otherKey, otherLacks := other.Pairing()
	return lacks && otherLacks && key == otherKey
}

func (h *hearing) homes(one, other *recon.Item) [2]dossier.ID {
	if one == nil {
		return [2]dossier.ID{}
	}
	return [2]dossier.ID{h.into.Home(one.Anchor), h.into.Home(other.Anchor)}
}
