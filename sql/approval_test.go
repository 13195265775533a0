package sql_test

import (
	"context"
	"fmt"
	"testing"
)

func TestManyBatchesAreTotalledInLinearTimeWithoutStatistics(t *testing.T) {
	t.Parallel()
	const payments, pagesEach = 2000, 10
	b := newBank(t)
	b.exec(fmt.Sprintf(`INSERT INTO payrecon.transfer_staging (institution, environment, batch_id, business_id, amount,
			debtor_name, debtor_account, creditor_name, creditor_account, creditor_routing)
		SELECT routing_number, environment, 'B' || n / 2, 'P' || n, 5, 'Example Co', '1111', 'Sample LLC', '2222', '011000015'
		FROM payrecon.scope, generate_series(0, %d) AS n`, payments-1))
	must(b.AdmitStaged(t.Context(), weekLater))

	b.DB.Rules.ApprovalAbove = 9_99
	for _, table := range []string{"transfer", "transfer_state"} {
		pages := b.measure("pages_read", table, func(ctx context.Context) {
			equal(t, "holds", len(must(b.ApprovalHolds(ctx, weekLater))), payments)
		})
		if pages == 0 || pages > payments*pagesEach {
			t.Errorf("%d payments took %d reads of the pages of %s", payments, pages, table)
		}
	}
}
