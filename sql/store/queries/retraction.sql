-- name: import_columns
b.id, b.number, b.kind, b.name, b.sha256, b.loaded_at, b.row_count, b.added, r.at, coalesce(r.actor, ''), coalesce(r.reason, '')

-- name: imports_of_kind
SELECT {import_columns} FROM batch b LEFT JOIN retraction r ON r.batch_id = b.id
WHERE b.scope_id = $1 AND b.kind = $2 AND b.number IS NOT NULL AND $3::bigint IN (0, b.number) ORDER BY b.number;

-- name: imports_with_decisions
SELECT {import_columns} FROM batch b LEFT JOIN retraction r ON r.batch_id = b.id
WHERE b.scope_id = $1 AND b.id IN (SELECT batch_id FROM withdrawal_decision) ORDER BY b.number;

-- name: withdrawal_decisions
SELECT d.id, b.number, d.kind, at, actor, note FROM withdrawal_decision d JOIN batch b ON b.id = batch_id WHERE scope_id = $1 ORDER BY d.id;

-- name: add_withdrawal_decision
INSERT INTO withdrawal_decision (id, batch_id, kind, at, actor, note) VALUES (nextval('fact_id'), $1, $2, $3, $4, $5);

-- name: days_of_records
SELECT batch_id, day FROM statement WHERE scope_id = $1 UNION SELECT batch_id, day FROM book_balance WHERE scope_id = $1;

-- name: add_retraction
INSERT INTO retraction (id, batch_id, at, actor, reason) VALUES ($1, $2, $3, $4, $5);

-- name: withdraw_postings
-- A posting stands while any standing import holds it.
UPDATE posting p SET withdrawn_by = $3 FROM batch b
WHERE b.id = $2 AND p.scope_id = $1 AND p.post_date BETWEEN b.first_day AND b.last_day AND p.withdrawn_by IS NULL
  AND p.batch_id IN (SELECT batch_id FROM retraction)
  AND NOT EXISTS (SELECT FROM posting_copy c WHERE c.posting_id = p.id AND EXISTS (SELECT FROM standing_batch WHERE id = c.batch_id OFFSET 0))
RETURNING p.dossier;

-- name: batch_days
SELECT first_day, last_day FROM batch WHERE id = $1;

-- name: mark_again
-- It reaches back as far as those days' own marks: a withdrawn posting may have corrected a much older summary.
INSERT INTO mark (scope_id, first_day, last_day, dossiers)
VALUES ($1, least($2::date, (SELECT min(first_day) FROM mark WHERE scope_id = $1 AND last_day BETWEEN $2 AND $3)), $3, $4);
