package jobs

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"payrecon/fixtures/simulator"
	"payrecon/recon"
)

// The first release did not read Rstr, and so stored a withheld amount as zero.
func TestADayStoredWithZeroAmountsIsMendedByFetchingItAgain(t *testing.T) {
	t.Parallel()
	for _, operation := range []simulator.Operation{simulator.GLHistSrch, simulator.AcctHistSrch} {
		t.Run(string(operation), func(t *testing.T) {
			t.Parallel()
			b := newBench(t)
			b.useCore(operation, false)
			b.intercept(&b.Ledger.JXchange.URL, func(w http.ResponseWriter, r *http.Request, next http.Handler) {
				reply := httptest.NewRecorder()
				next.ServeHTTP(reply, r)
				w.Header().Set("Content-Type", reply.Header().Get("Content-Type"))
				w.WriteHeader(reply.Code)
				fmt.Fprint(w, strings.ReplaceAll(reply.Body.String(), ` Rstr="Hid"`, ""))
			})
			b.pay(2)
			b.morning(tuesday + 1)
			b.sim.WithholdAmounts("Hid")
			b.fetch()
			equal(t, "matched at first", b.report(tuesday, tuesday).Summary.Matched, 0)

			b.sim.WithholdAmounts("")
			for range 2 {
				imports := must(b.Store.LedgerImports(t.Context()))
				b.retract(slices.MaxFunc(imports, func(x, y recon.Imported) int { return int(x.ID - y.ID) }))
				b.fetch()
				report := b.report(tuesday, tuesday)
				equal(t, "postings, matched and exceptions", []int{report.Inputs.Postings.Count, report.Summary.Matched, len(report.Exceptions)},
					[]int{len(b.sim.Books().Postings), 2, 0})
			}
		})
	}
}
