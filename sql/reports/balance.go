package reports

import (
	"context"
	"slices"
	"time"

	"payrecon/recon"
	"payrecon/recon/report"
	"payrecon/sql/internal/dossier"
	"payrecon/sql/pg"
)

// prover puts balances to the proof, in one snapshot.
type prover struct {
	*pg.Tx
	judge recon.Judge
	// differences are those that stand. An agreed one reconciles on days far outside its span.
	differences []dossier.Filed
}

func newProver(ctx context.Context, t *pg.Tx, judge recon.Judge) (prover, error) {
	differences, err := dossier.Crosschecks(ctx, t, recon.Range{}, recon.BalanceDiffers)
	return prover{t, judge, differences}, err
}

func (p prover) homesOfDifferences() []dossier.ID {
	return pg.ArrayOf(p.differences, func(f *dossier.Filed) dossier.ID { return f.Dossier })
}

// readClosings takes a zero range for all days.
func readClosings(ctx context.Context, t *pg.Tx, days recon.Range) (c report.Closings, err error) {
	err = pg.InTurn(
		func() (err error) { c.Records, err = dossier.RecordDays(ctx, t, days); return err },
		func() (err error) { c.Books, err = dossier.BookBalances(ctx, t, days); return err },
	)
	return c, err
}

// prove loads no item unless some day has both balances.
func (p prover) prove(ctx context.Context, days recon.Range) (*report.BalanceProof, error) {
	closings, err := readClosings(ctx, p.Tx, p.Rules.TransitDays(days))
	if err != nil {
		return nil, err
	}
	checked, err := dossier.CheckedDays(ctx, p.Tx, p.Rules.TransitDays(days))
	if err != nil {
		return nil, err
	}
	proof := report.NewBalanceProof(p.judge, days, closings, checked)
	if proof.Days().From == 0 {
		return proof, nil
	}
	transit, err := dossier.FindTransit(ctx, p.Tx, p.judge, proof.Days(), report.MostReconcilingListed)
	if err != nil {
		return nil, err
	}
	ids := slices.Concat(transit.Dossiers, p.homesOfDifferences())
	for shape, alike := range transit.Routines {
		if proof.Lists(shape, alike.Total) {
			ids = append(ids, alike.Dossiers...)
		} else {
			proof.AddRoutine(shape, alike.Total)
		}
	}
	return proof, p.addItems(ctx, proof, ids)
}

// addItems judges some dossiers, and then the summaries that bear on the proof's days.
func (p prover) addItems(ctx context.Context, proof *report.BalanceProof, ids []dossier.ID) error {
	summaries, err := dueSummaries(ctx, p.Tx, &p.judge, proof.Days())
	if err != nil {
		return err
	}
	return judgeEach(ctx, p.Tx, p.judge, summaries, ids, func(_ *dossier.Set, verdicts []recon.Verdict, _ float64) followUp {
		for i := range verdicts {
			proof.Add(&verdicts[i])
		}
		return nothingMore
	})
}

// proveBalances gives the draft those of its days.
func (d *Draft) proveBalances(ctx context.Context, judge recon.Judge) error {
	p, err := newProver(ctx, d.t, judge)
	if err != nil {
		return err
	}
	proof, err := p.prove(ctx, d.Range)
	if err == nil {
		d.Balances, d.BalanceGaps = proof.Balances(), proof.Gaps()
	}
	return err
}

// watchBalances brings each rail's balance_difference up to date. It proves without the lock on writes, and
// takes that only if something has changed. The report's lock keeps people from deciding meanwhile.
func (s *Store) watchBalances(ctx context.Context, now time.Time) error {
	var standing []dossier.Filed
	wanted, err := pg.View(ctx, s.db, func(t *pg.Tx) ([]recon.Crosscheck, error) {
		p, err := newProver(ctx, t, recon.Judge{})
		if err != nil {
			return nil, err
		}
		standing = p.differences
		return p.findDifferences(ctx, now)
	})
	stands := func(c recon.Crosscheck) bool {
		return slices.ContainsFunc(standing, func(f dossier.Filed) bool { c.ID = f.ID; return c == f.Crosscheck })
	}
	if err != nil || len(wanted) == len(standing) && !slices.ContainsFunc(wanted, func(c recon.Crosscheck) bool { return !stands(c) }) {
		return err
	}
	return dossier.Write(ctx, s.db, func(w *dossier.Writer) error {
		return w.ReplaceCrosschecks(ctx, standing, pg.ArrayOf(wanted, func(c *recon.Crosscheck) dossier.Filed { return dossier.Filed{Crosscheck: *c} }))
	})
}

func (p prover) findDifferences(ctx context.Context, now time.Time) ([]recon.Crosscheck, error) {
	closings, err := readClosings(ctx, p.Tx, recon.Range{})
	if err != nil || len(closings.Books)+len(p.differences) == 0 {
		return nil, err
	}
	if p.judge, err = judgeAfresh(ctx, p.Tx, now); err != nil {
		return nil, err
	}
	d, err := dossier.Load(ctx, p.Tx, p.homesOfDifferences())
	if err != nil {
		return nil, err
	}
	// One proof serves both rails.
	proofs := map[recon.Range]*report.BalanceProof{}
	prove := func(days recon.Range) (_ *report.BalanceProof, err error) {
		if proofs[days] == nil {
			proofs[days], err = p.prove(ctx, days)
		}
		return proofs[days], err
	}
	return report.BalanceWatch{Closings: closings, Standing: verdictsOn(p.judge, p.Rules.Group(d.Facts)), Prove: prove}.Differences()
}
