package store

import (
	"context"
	"fmt"
	"slices"

	"payrecon/recon"
	"payrecon/sql/internal/dossier"
	"payrecon/sql/pg"
)

// DecideWithdrawal takes a person's decision on withdrawing an import. An approval retracts it in the same write.
func (s *Store) DecideWithdrawal(ctx context.Context, by recon.Person, kind BatchKind, d recon.WithdrawalDecision) error {
	d.Actor, d.Note = by.Name, recon.OneLine(d.Note)
	return s.writeCaughtUp(ctx, func(w *dossier.Writer) error {
		imports, err := importsOf(ctx, w.Tx, kind, d.Import)
		if err != nil {
			return err
		} else if d.Import == 0 || len(imports) == 0 || kind != LedgerFile && !kind.isRecord() {
			return recon.Refusal("there is no such import")
		}
		im := &imports[0]
		if refusal := im.Forbids(d, by); refusal != "" {
			return refusal
		}
		err = pg.InTurn(
			func() error { return w.Exec(ctx, "add_withdrawal_decision", im.ID, d.Kind, d.At, d.Actor, d.Note) },
			func() error {
				return w.Audit(ctx, recon.ManualAction{At: d.At, Actor: d.Actor, Action: d.Action(), Subject: im.Subject(), Reason: d.Note})
			},
		)
		if err != nil || d.Kind != recon.Approve {
			return err
		}
		reason := fmt.Sprintf("%s (proposed by %s)", im.Withdrawal.Text, im.Withdrawal.By)
		if kind == LedgerFile {
			_, err = retractLedger(ctx, w, im, d.Actor, reason, d.At)
		} else {
			_, err = retractRecord(ctx, w, im, d.Actor, reason, d.At)
		}
		return err
	})
}

// foldWithdrawals gives some imports, which are in order, the decisions on them.
func foldWithdrawals(ctx context.Context, t *pg.Tx, imports []recon.Imported) error {
	var d recon.WithdrawalDecision
	return t.Each(ctx, "withdrawal_decisions", pg.Columns{t.Scope}, pg.Columns{&d.ID, &d.Import, &d.Kind, &d.At, &d.Actor, &d.Note}, func() {
		if at, found := slices.BinarySearchFunc(imports, d.Import, func(im recon.Imported, number recon.ImportNumber) int { return int(im.Number - number) }); found {
			d.At = d.At.In(t.Rules.Zone)
			imports[at].Apply(d)
		}
	})
}

// ProposedWithdrawals lists the imports whose withdrawal awaits a second person, without the days that they cover.
func (s *Store) ProposedWithdrawals(ctx context.Context) ([]recon.Imported, error) {
	return pg.View(ctx, s.db, func(t *pg.Tx) ([]recon.Imported, error) {
		imports, err := listImports(ctx, t, "imports_with_decisions", t.Scope)
		return slices.DeleteFunc(imports, func(im recon.Imported) bool { return im.Withdrawal == nil }), err
	})
}
