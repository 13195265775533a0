-- name: unloaded_days
SELECT named_day FROM inbox_file WHERE scope_id = $1 AND problem <> '' AND named_day BETWEEN $2 AND $3;

-- name: begin_findings
-- A rehearsal never commits, so it may still have the table of its step before.
DROP TABLE IF EXISTS pg_temp.open_item;
CREATE TEMPORARY TABLE open_item (LIKE finding) ON COMMIT DROP;

-- name: copy_findings
COPY open_item (scope_id, id, dossier, anchor, state, type, date, amount, pair, is_posting, label) FROM STDIN;

-- name: analyze_findings
-- The index is for when stale statistics have the findings pass for a handful.
CREATE INDEX ON open_item (id);
ANALYZE open_item;

-- name: replace_findings
-- Every finding was judged again, so one that is not open now has cleared. The snapshot sees only
-- the marks that were judged: those committed since then stay as they are. An unchanged
-- finding is left out, since ON CONFLICT would lock its row.
WITH cleared AS (
    DELETE FROM finding f WHERE scope_id = $1 AND NOT EXISTS (SELECT FROM open_item o WHERE o.id = f.id)),
judged AS (
    UPDATE mark SET judged = true WHERE scope_id = $1 AND NOT judged)
INSERT INTO finding SELECT * FROM open_item EXCEPT SELECT * FROM finding WHERE scope_id = $1
ON CONFLICT (scope_id, id) DO UPDATE
SET (dossier, anchor, state, type, date, amount, pair, is_posting, label)
  = (excluded.dossier, excluded.anchor, excluded.state, excluded.type, excluded.date, excluded.amount, excluded.pair, excluded.is_posting, excluded.label);

-- name: unique_pairs
SELECT array_agg(dossier) FROM finding WHERE scope_id = $1 AND pair IS NOT NULL
GROUP BY pair HAVING count(*) = 2 AND count(*) FILTER (WHERE is_posting) = 1;

-- name: posted_by_day
SELECT post_date, count(*), sum(amount) FROM posting
WHERE post_date BETWEEN $2 AND $3 AND scope_id = $1 AND withdrawn_by IS NULL GROUP BY post_date;

-- name: report_sources
-- The pages that came one way are one source.
SELECT * FROM (
    SELECT kind, name, NULL::bigint AS pages, sha256, loaded_at, row_count, not_ours, other_owner, first_day, last_day
    FROM standing_batch WHERE scope_id = $1 AND kind <> 'page' AND last_day >= $2 AND first_day <= $3
    UNION ALL
    SELECT 'events', name, count(*), '', max(loaded_at), sum(added), sum(not_ours), max(other_owner), min(first_day), max(last_day)
    FROM batch WHERE scope_id = $1 AND kind = 'page' AND last_day >= $2 AND first_day <= $3 GROUP BY name) AS source
ORDER BY kind, first_day, concat_ws(' ', pages, name), sha256;

-- name: report_problems
SELECT inbox, name, problem, 0 FROM inbox_file WHERE scope_id = $1 AND problem <> ''
UNION ALL SELECT 'outdated', name, '', number FROM outdated_import JOIN standing_batch ON id = batch_id WHERE scope_id = $1
UNION ALL SELECT 'unreadable', '', problem, number FROM unreadable_batch WHERE scope_id = $1 AND first_day <= $2::date + 1
UNION ALL SELECT 'staged', '', '', count(*)
FROM transfer_staging s JOIN scope ON (routing_number, scope.environment) = (institution, s.environment)
WHERE scope.id = $1 AND state = 'new' AND staged_at < $3 HAVING count(*) > 0;

-- name: next_report_version
SELECT coalesce(max(version), 0) + 1 FROM report WHERE scope_id = $1;

-- name: add_report
INSERT INTO report (id, scope_id, version, first_day, last_day, issued_at, body, format, sha256,
                    record_sha256, nightly, known_through, since_id, lines_id)
VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14);
