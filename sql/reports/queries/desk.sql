-- name: find_evidence
SELECT evidence_id, evidence_name, evidence_size, evidence_sha256 FROM decision WHERE scope_id = $1 AND kind = 'attach' AND evidence_id = $2;

-- name: dossiers_of_awaited_links
-- Those whose last word on a link is a proposal and, if $2, those with an inferred link that nobody has approved.
WITH last_word AS (
    SELECT DISTINCT ON (item) item, kind, dossier FROM decision
    WHERE scope_id = $1 AND kind IN ('link_return', 'approve_link', 'decline_link', 'unlink_return') ORDER BY item, id DESC)
SELECT dossier FROM last_word WHERE kind = 'link_return'
UNION
SELECT dossier FROM tie WHERE $2 AND scope_id = $1 AND rule = 'inferred return' AND payment NOT IN (SELECT item FROM last_word WHERE kind = 'approve_link');

-- name: latest_version_of_days
SELECT day::date, (SELECT coalesce(max(version), 0) FROM report WHERE scope_id = $1 AND last_day >= day::date AND first_day <= day::date)
FROM generate_series($2::date::timestamp, $3::date::timestamp, '1 day') AS day ORDER BY 1 DESC;

-- name: last_reported_day
SELECT max(last_day) FROM report WHERE scope_id = $1;

-- name: past_exports
SELECT number, at, EXISTS (SELECT FROM undelivered_export u WHERE (u.scope_id, u.number) = (x.scope_id, x.number)),
       (SELECT count(*) FROM exported_correction WHERE scope_id = $1 AND export = number),
       coalesce((SELECT min(actor) FROM audit WHERE scope_id = $1 AND subject = 'export ' || number AND action = 'export corrections'), '')
FROM correction_export x WHERE scope_id = $1 ORDER BY number DESC;

-- name: entries_of_export
SELECT id, exception_id, account, amount, reference, settlement FROM exported_correction WHERE scope_id = $1 AND export = $2 ORDER BY exception_id, amount, id;

-- name: audit_page
SELECT id, at, actor, action, subject, reason FROM audit
WHERE scope_id = $1 AND ($2::timestamptz IS NULL OR at >= $2 AND at < $3) AND ($4 = '' OR strpos(lower(actor), lower($4)) > 0)
  AND ($5 = '' OR action = $5) AND action <> ALL ($6::text[]) AND ($7 = '' OR strpos(lower(subject || ' ' || reason), lower($7)) > 0)
  AND ($8::bigint = 0 OR id < $8)
ORDER BY id DESC LIMIT nullif($9::bigint, 0);

-- name: audit_actions
-- It steps through the index from one action to the next.
WITH RECURSIVE found (action) AS (
    SELECT min(action) FROM audit WHERE scope_id = $1
    UNION ALL
    SELECT (SELECT min(action) FROM audit WHERE scope_id = $1 AND action > found.action) FROM found WHERE action IS NOT NULL)
SELECT action FROM found WHERE action IS NOT NULL;
