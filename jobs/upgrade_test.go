package jobs

import (
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"payrecon/jobs/internal/ingest"
	"payrecon/jobs/internal/job"
	"payrecon/jobs/internal/wire/ees"
	"payrecon/recon"
	"payrecon/sql/pg"
)

// restoreRelease replaces the database with the first release's, and stores more files of events as that release did.
func (b *bench) restoreRelease(files ...string) {
	b.t.Helper()
	b.column("DROP SCHEMA payrecon CASCADE;" + string(must(os.ReadFile("../fixtures/releases/1/database.sql"))))
	for _, file := range files {
		batch := b.column(`INSERT INTO payrecon.batch SELECT nextval('payrecon.fact_id'), id, 'page', 'push', '', $1, 1, 1, 0, '', '', NULL, NULL, ''
			FROM payrecon.scope RETURNING id`, b.Now())[0]
		for number, part := range slices.Collect(slices.Chunk([]byte(file), 4<<20)) {
			var packed bytes.Buffer
			packer := gzip.NewWriter(&packed)
			must(packer.Write(part))
			check(b.t, packer.Close())
			b.column("INSERT INTO payrecon.raw_part VALUES ($1, $2, $3)", batch, number, packed.Bytes())
		}
		for e := range ees.Stored(func() io.Reader { return strings.NewReader(file) }) {
			b.column(`INSERT INTO payrecon.event VALUES (nextval('payrecon.fact_id'), $1, $2, $3, $4, '', $5, $6, $7, $8, $9, $10, $11, '', '', '', $12, $13, '', '', $14, '')
				ON CONFLICT DO NOTHING`, batch, b.Now(), e.Digest.String(), e.Number, e.InstID, e.ProdEnv, e.UniqueID, e.Time, e.ActType, e.ActStatus,
				e.TrackID, e.Direction, e.Amount, e.CreditorAccount)
		}
	}
}

func (b *bench) upgrade() {
	b.t.Helper()
	b.reopen(func(*recon.Rules) {})
	check(b.t, b.Store.Upgrade(b.t.Context(), func(string, float64) {}))
}

func TestAnUpgradeFillsEventsFromFilesOfManyPartsAndFromFlawedPushes(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	padding := strings.Repeat("<!--"+strings.Repeat(" ", 1<<19)+"-->", 9) // more than one part holds
	withIDs := strings.Replace(inboundXML(3, "NULL"), "<EventDataInfo>", "<EventDataInfo><Name>TCHInstrId</Name><Val>I-1</Val></EventDataInfo>"+
		"<EventDataInfo><Name>EndtoEndId</Name><Val>E-1</Val></EventDataInfo><EventDataInfo>", 1)
	again := eventArray(inboundXML(2, "Two"), withIDs)
	b.restoreRelease(
		eventArray(inboundXML(1, `"Ü", {a\b}`), padding, inboundXML(2, "Two")), again,
		eventArray(inboundXML(4, "Four"), inboundXML(5, "Birch & Sons"), inboundXML(6, "Six")),
	)
	b.upgrade()
	var details []string
	for _, e := range b.events() {
		if strings.HasPrefix(string(e.TrackID), "in-") {
			details = append(details, fmt.Sprintf("%s|%s|%s|%s", e.TrackID, e.DebtorName, string(e.TranslatedCreditor), e.Mentions))
			equal(t, "its outcome", b.item(string(e.TrackID)).Status.Outcome, recon.Accepted)
		}
	}
	equal(t, "filled", details, []string{`in-1|"Ü", {a\b}|3333|[old-1]`, "in-2|Two|3333|[old-2]", "in-3|NULL|3333|[old-3]", "in-4|Four|3333|[old-4]", "in-6|Six|3333|[old-6]"})
	equal(t, "network ids", b.networkIDs("in-3"), []string{"TCHInstrId=I-1", "EndtoEndId=E-1"})
	equal(t, "new", must(b.Ingest().ImportEvents(t.Context(), b.input("again.xml", again), ingest.ImportOptions{})).New, 0)
}

func TestAnUpgradeKeepsEveryEventAndStatusWhereverItIsStopped(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.restoreRelease()
	const statuses = "SELECT concat_ws('|', business_id, request_id, track_id, amount, submission, outcome, funds, sent_at) FROM payrecon.transfer_status ORDER BY 1"
	const links = "SELECT concat_ws(' ', %s, scope_id) FROM payrecon.%s WHERE scope_id > 0 ORDER BY 1"
	released := b.column(`SELECT concat_ws('|', id, replace(digest::text, '-', ''), (extract(epoch FROM received_at) * 1e6)::bigint, number, product, inst_id, prod_env,
		unique_id, time, act_type, act_status, track_id, request_id, receipt_id, rail, direction, amount, fee, debtor_account, creditor_account, ambiguous)
		FROM payrecon.event ORDER BY id`)
	before, linked := b.column(statuses), b.column(fmt.Sprintf(links, "event_id, id", "event_link"))
	lastMark := b.column("SELECT max(id) FROM payrecon.mark")[0]
	b.reopen(func(*recon.Rules) {})

	for _, stopAt := range []string{"1 of 3", "2 of 3", "3 of 3"} {
		ctx, stop := context.WithCancel(t.Context())
		err := b.Store.Upgrade(ctx, func(step string, _ float64) {
			if strings.HasPrefix(step, stopAt) {
				stop()
			}
		})
		stop()
		equal(t, "failed at "+stopAt, err != nil, true)
		equal(t, "what upstream sees meanwhile", b.column(statuses), before)
	}
	b.upgrade()
	equal(t, "events", pg.ArrayOf(b.events(), func(e *recon.Event) string {
		return strings.Join([]string{
			fmt.Sprint(e.ID), e.Digest.String(), fmt.Sprint(e.ReceivedAt.UnixMicro()), e.Number, e.Product, e.InstID, e.ProdEnv, e.UniqueID, e.Time, e.ActType, e.ActStatus,
			string(e.TrackID), string(e.RequestID), string(e.ReceiptID), e.Rail, e.Direction, e.Amount, e.Fee, string(e.DebtorAccount), string(e.CreditorAccount), e.Ambiguous,
		}, "|")
	}), released)
	equal(t, "who read them, and when", b.column(fmt.Sprintf(links, "id, write", "event")), linked)
	equal(t, "statuses", b.column(statuses), before)
	equal(t, "PAID-1", b.networkIDs("PAID-1"), []string{"NetworkPrimaryReferenceId=20260528123456780B87282619183766894", "EndtoEndId=E2E74678215312758917561"})
	equal(t, "PAID-2", b.networkIDs("PAID-2"), []string{"NetworkPrimaryReferenceId=20260528123456780B29561674796646408", "EndtoEndId=E2E08560480887151021776"})
	equal(t, "DOUBTFUL", b.networkIDs("DOUBTFUL"), nil)
	equal(t, "dossiers with a stale mark", b.column(`SELECT dossier FROM payrecon.transfer UNION SELECT dossier FROM payrecon.event WHERE dossier > 0
		EXCEPT SELECT unnest(dossiers) FROM payrecon.mark WHERE id > $1`, lastMark), nil)
	_, err := b.db.ExecContext(t.Context(), "UPDATE payrecon.observation SET end_to_end_id = DEFAULT")
	mentions(t, err, "append-only")
	check(t, b.Store.Upgrade(t.Context(), func(step string, _ float64) { t.Error("it ran again:", step) }))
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
	b.column("DELETE FROM payrecon.setpoint WHERE name = 'links_revision'")
	check(t, b.Store.Reread(t.Context()))
	equal(t, "filled", b.column("SELECT end_to_end_id FROM payrecon.observation WHERE transfer_id = 999999 AND end_to_end_id <> '' ORDER BY 1"), []string{"E1", "E2", "E3", "E4", "E5"})
	equal(t, "left to fill", b.column("SELECT seq FROM payrecon.undetailed_reply"), nil)
}
