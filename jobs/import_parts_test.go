package jobs

import (
	"archive/zip"
	"bytes"
	"fmt"
	"strings"
	"testing"

	"payrecon/jobs/internal/ingest"
)

const describedHeader = "post_date,account,amount,receipt_id,description"

// importZip has a member for each list of rows.
func (b *bench) importZip(header string, members ...string) (ingest.LedgerImported, error) {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for i, rows := range members {
		must(fmt.Fprintln(must(archive.Create(fmt.Sprintf("%c.csv", 'a'+i))), header+"\n"+rows))
	}
	check(b.t, archive.Close())
	in := must(ingest.ReadInput("ledger.zip", &file))
	defer in.Close()
	return b.Ingest().ImportLedger(b.t.Context(), in, ingest.LedgerOptions{})
}

func TestACopyInAnotherMemberIsRefused(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	const fee, rent = "2026-06-01,1111,-1.00,,fee", "2026-06-01,2222,-7.00,R1,rent"
	for _, again := range []string{rent, strings.ToUpper(rent), "2026-06-01,2222,-7.00,,"} {
		_, err := b.importZip(describedHeader, fee+"\n"+rent, again)
		refused(t, err, "line 2 of b.csv: may repeat line 3 of a.csv", "put them in one table")
	}
	equal(t, "like rows in one member, on another day or with another receipt", must(b.importZip(describedHeader,
		fee+"\n"+fee+"\n"+rent, "2026-05-29,1111,-1.00,,fee\n2026-06-01,2222,-7.00,R2,rent")).Added, 5)
	const known = "2026-05-28,1111,-1.00,77"
	equal(t, "a copy with the core's ids", must(b.importZip("post_date,account,amount,posting_id", known, known)).Added, 1)
}

func TestAnExportJoinedToItselfIsRefused(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	const fee, rent = "2026-06-01,1111,-1.00,,fee", "2026-06-01,2222,-7.00,R1,rent"
	_, err := b.importLedger(describedHeader, fee, rent, describedHeader, fee, rent)
	refused(t, err, "line 5: repeats line 2", "the second header")
	_, err = b.importLedger(describedHeader, fee, rent, describedHeader, rent, fee)
	refused(t, err, "line 6: repeats line 2")
	equal(t, "pages", must(b.importLedger(describedHeader, fee, fee, describedHeader, rent, fee)).Added, 4)
}

func TestOnePostingExportedAgainWithOtherTextIsRefused(t *testing.T) {
	t.Parallel()
	for _, day := range []string{"2026-06-01", tuesday.String()} {
		b := newBench(t)
		fee, rent := day+",1111,-1.00,,fee", day+",2222,-7.00,R1,rent"
		must(b.importLedger(describedHeader, fee, rent))
		earlier := must(b.Store.LedgerImports(t.Context()))[0]
		for _, rows := range [][]string{{describedHeader, fee + " for May", rent}, {describedHeader, rent + " for May"}} {
			_, err := b.importLedger(rows...)
			refused(t, err, day+fmt.Sprint(" may repeat one in import ", earlier.Number), "give the whole day in one file")
		}
		equal(t, "another receipt", must(b.importLedger(describedHeader, day+",2222,-7.00,R2,rent")).Added, 1)
		b.retract(earlier)
		equal(t, "after the retraction", must(b.importLedger(describedHeader, fee+" for May", rent)).Added, 2)
		equal(t, "a further one, in the whole day", must(b.importLedger(describedHeader, fee+" for May", fee, rent)).Added, 1)
	}
}
