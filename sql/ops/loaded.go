package ops

import (
	"context"

	"payrecon/recon"
	"payrecon/sql/pg"
)

// Loaded is what a report could draw on. Each range runs from the first day loaded to the last, and is zero if there is none.
type Loaded struct {
	Payments                            int
	Events, Ledger, Statement, Balances recon.Range
}

// Loaded reads the whole history, so it is for an install that is new.
func (s *Store) Loaded(ctx context.Context) (Loaded, error) {
	return pg.View(ctx, s.db, func(t *pg.Tx) (loaded Loaded, err error) {
		ranges := map[string]*recon.Range{"events": &loaded.Events, "ledger": &loaded.Ledger, "statement": &loaded.Statement, "balances": &loaded.Balances}
		var kind string
		var days recon.Range
		err = t.Each(ctx, "loaded_inputs", pg.Columns{t.Scope}, pg.Columns{&kind, (*pg.Date)(&days.From), (*pg.Date)(&days.To)}, func() { *ranges[kind] = days })
		if err == nil {
			err = t.Get(ctx, &loaded.Payments, "loaded_payments", t.Scope)
		}
		return loaded, err
	})
}
