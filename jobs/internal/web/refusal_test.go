package web

import (
	"database/sql"
	"net/http"
	"testing"

	"payrecon/recon"
)

func (b *bank) exec(statement string) {
	db := must(sql.Open("postgres", b.database))
	defer db.Close()
	must(db.ExecContext(b.Context(), statement))
}

func TestAnAlteredVersionAndANewerSchemaAreRefusedInWords(t *testing.T) {
	t.Parallel()
	b := newBank(t).loadWeek().report()
	u := b.user("preparer", recon.Preparer)
	b.exec(`ALTER TABLE payrecon.stored_line DISABLE TRIGGER append_only; DELETE FROM payrecon.stored_line;
		ALTER TABLE payrecon.raw_part DISABLE TRIGGER append_only;
		UPDATE payrecon.raw_part SET packed = (SELECT packed FROM payrecon.raw_part ORDER BY owner_id LIMIT 1) WHERE owner_id IN (SELECT id FROM payrecon.report)`)
	u.get("/reports/1/download?format=csv").is(http.StatusUnprocessableEntity, "not those that it was issued with")
	u.get("/reports/1/download").is(http.StatusUnprocessableEntity, "no longer has the SHA-256")
	u.post("/reports/1/sign", "as", "preparer").is(http.StatusUnprocessableEntity, "no longer has the SHA-256")

	b.exec("INSERT INTO payrecon.schema_version (version_id, is_applied) VALUES (9999, true)")
	u.explain("PAY-0021").is(http.StatusUnprocessableEntity, "install the newer release")
}
