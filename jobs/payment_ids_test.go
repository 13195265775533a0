package jobs

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"payrecon/jobs/internal/ingest"
	"payrecon/jobs/internal/job"
	"payrecon/recon"
	"payrecon/sql/pg"
)

// networkIDs lists the ids of a payment that are not PayCenter's or ours.
func (b *bench) networkIDs(id string) (ids []string) {
	for _, id := range b.item(id).PaymentIDs(nil) {
		if id.Kind != recon.TrackIDKind && id.Kind != recon.RequestIDKind {
			ids = append(ids, fmt.Sprint(id.Kind, "=", id.Value))
		}
	}
	return ids
}

func TestAnAnswersNetworkIDsAreStored(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	id := b.queue(1)[0].BusinessID
	b.run(job.Dispatch)
	equal(t, "ids", b.networkIDs(id), b.column(`SELECT name || '=' || (convert_from(raw, 'UTF8')::json -> 'CreditTransfer' ->> name)
		FROM payrecon.observation, unnest(ARRAY['NetworkPrimaryReferenceId', 'EndtoEndId']) name WHERE kind = 'answer'`))
	equal(t, "how many", len(b.networkIDs(id)), 2)
}

func TestAnUpgradeGivesAnEventItsNetworkIDsAndKeepsItsIdentity(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	file := eventArray(strings.Replace(inboundXML(1, "One"), "<EventDataInfo>", "<EventDataInfo><Name>TCHInstrId</Name><Val>I-1</Val></EventDataInfo>"+
		"<EventDataInfo><Name>EndtoEndId</Name><Val>E-1</Val></EventDataInfo><EventDataInfo>", 1))
	must(b.Ingest().ImportEvents(t.Context(), b.input("events.xml", file), ingest.ImportOptions{}))
	want := []string{"TCHInstrId=I-1", "EndtoEndId=E-1"}
	equal(t, "as imported", b.networkIDs("in-1"), want)

	b.forgetEventDetails()
	b.column("UPDATE payrecon.event SET instruction_id = '', end_to_end_id = ''")
	equal(t, "as released", b.networkIDs("in-1"), nil)
	must(b.Ingest().ImportEvents(t.Context(), b.input("again.xml", file, ""), ingest.ImportOptions{}))
	equal(t, "filled", b.networkIDs("in-1"), want)
	equal(t, "events", b.column("SELECT count(*) FROM payrecon.event"), []string{"1"})
}

func TestTheReleasesPaymentsGetTheirNetworkIDsAndFreshMarks(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.column("DROP SCHEMA payrecon CASCADE;" + string(must(os.ReadFile("../fixtures/releases/1/database.sql"))))
	const identities = "SELECT concat_ws('|', id, digest, unique_id) FROM payrecon.event ORDER BY id"
	released, lastMark := b.column(identities), b.column("SELECT max(id) FROM payrecon.mark")[0]
	b.reopen(func(*recon.Rules) {})
	equal(t, "before the first write", b.networkIDs("PAID-1"), nil)

	check(t, b.Store.CatchUp(t.Context()))
	equal(t, "PAID-1", b.networkIDs("PAID-1"), []string{"NetworkPrimaryReferenceId=20260528123456780B87282619183766894", "EndtoEndId=E2E74678215312758917561"})
	equal(t, "PAID-2", b.networkIDs("PAID-2"), []string{"NetworkPrimaryReferenceId=20260528123456780B29561674796646408", "EndtoEndId=E2E08560480887151021776"})
	equal(t, "DOUBTFUL", b.networkIDs("DOUBTFUL"), nil)
	equal(t, "events", b.column(identities), released)
	equal(t, "dossiers with a stale mark", b.column(`SELECT dossier FROM payrecon.transfer UNION SELECT dossier FROM payrecon.event_link
		EXCEPT SELECT unnest(dossiers) FROM payrecon.mark WHERE id > $1`, lastMark), nil)

	for _, change := range []string{"observation SET end_to_end_id", "event SET instruction_id"} {
		_, err := b.db.ExecContext(t.Context(), "UPDATE payrecon."+change+" = DEFAULT")
		mentions(t, err, "append-only")
	}
}

func TestAnUpgradeFillsMoreRepliesThanOneChunkHolds(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.queue(1)
	b.run(job.Dispatch)
	// These belong to no transfer, so that none is folded. The first chunk has no id.
	b.column(`INSERT INTO payrecon.observation SELECT copy.* FROM payrecon.observation o, generate_series(1, $1::int + 5) n,
		jsonb_populate_record(o, jsonb_build_object('transfer_id', 999999, 'seq', n, 'end_to_end_id', '',
			'raw', CASE WHEN n > $1 THEN '{"EndtoEndId": "E' || n - $1 || '"}' END)) copy WHERE o.kind = 'answer'`, pg.ChunkSize)
	b.column("INSERT INTO payrecon.undetailed_reply SELECT transfer_id, seq FROM payrecon.observation WHERE transfer_id = 999999")
	check(t, b.Store.Reread(t.Context()))
	equal(t, "filled", b.column("SELECT end_to_end_id FROM payrecon.observation WHERE transfer_id = 999999 AND end_to_end_id <> '' ORDER BY 1"), []string{"E1", "E2", "E3", "E4", "E5"})
	equal(t, "left to fill", b.column("SELECT seq FROM payrecon.undetailed_reply"), nil)
}
