-- name: begin_exceptions
CREATE TEMPORARY TABLE judged_exception (LIKE exception) ON COMMIT DROP;

-- name: exception_columns
scope_id, id, item, anchor, dossier, status, type, date, amount, at_risk, owner, proposer, fingerprint, basis, reason, line, first_seen, ended_at

-- name: copy_exceptions
COPY judged_exception ({exception_columns}) FROM STDIN;

-- name: ended_exceptions
-- $2 is set when every open exception was judged, and $3 lists any others that were.
(SELECT id, true FROM exception WHERE $2 AND status = 'open' AND scope_id = $1
 UNION
 SELECT id, status = 'open'
 FROM unnest($3::text[]) AS looked_at (name), LATERAL (SELECT id, status FROM exception WHERE scope_id = $1 AND id = name LIMIT 1) AS e
 WHERE status IN ('open', 'explained'))
EXCEPT SELECT id, open FROM judged_exception, (VALUES (true), (false)) AS either (open);

-- name: end_exceptions
-- $4 has the status of each of $3, and $5 the setting that removed it after version $6, if one did.
INSERT INTO judged_exception ({exception_columns}, removed_after)
SELECT scope_id, id, item, anchor, dossier, ending, type, date, amount, 0, owner, '', fingerprint, basis, reason,
       CASE setting WHEN '' THEN line ELSE (line::jsonb || jsonb_build_object('removed_by', setting))::text END,
       first_seen, $2, CASE WHEN setting <> '' THEN $6::integer END
FROM unnest($3::text[], $4::text[], $5::text[]) AS ended (name, ending, setting),
     LATERAL (SELECT * FROM exception WHERE scope_id = $1 AND id = name LIMIT 1) AS e;

-- name: exception_states
-- Each record is found by its key, whatever the statistics make of the exceptions that the last report added.
SELECT id, status, fingerprint FROM unnest($2::text[]) AS judged (name), LATERAL (SELECT * FROM exception WHERE scope_id = $1 AND id = name LIMIT 1) AS e;

-- name: copy_exception_changes
COPY exception_change (scope_id, exception_id, at, kind, text) FROM STDIN;

-- name: drop_unchanged_exceptions
-- ON CONFLICT would lock the row of each, and so write its page, even if it then changed nothing.
-- Each is sought by its key alone, or stale statistics could choose the index of statuses.
DELETE FROM judged_exception j
WHERE (dossier, status, basis, line) = (SELECT dossier, status, basis, line FROM exception WHERE scope_id = j.scope_id AND id = j.id);

-- name: record_exceptions
INSERT INTO exception SELECT * FROM judged_exception
ON CONFLICT (scope_id, id) DO UPDATE
SET (anchor, dossier, status, type, date, amount, at_risk, owner, proposer, fingerprint, basis, reason, line, ended_at, removed_after)
  = (excluded.anchor, excluded.dossier, excluded.status, excluded.type, excluded.date, excluded.amount, excluded.at_risk,
     excluded.owner, excluded.proposer, excluded.fingerprint, excluded.basis, excluded.reason, excluded.line, excluded.ended_at,
     excluded.removed_after);

-- name: list_exceptions
-- The lines are wide, so they are fetched only for the page.
SELECT total, status, basis, first_seen, ended_at, line
FROM (SELECT id, count(*) OVER () AS total, row_number() OVER (
          ORDER BY CASE $9 WHEN 'oldest' THEN date END, CASE $9 WHEN 'newest' THEN date END DESC,
                   CASE $9 WHEN 'type' THEN type END, CASE $9 WHEN 'amount' THEN amount END DESC, at_risk DESC, date, id) AS place
      FROM exception
      WHERE scope_id = $1 AND ($2 = '' OR status = $2) AND ($3 = '' OR type = $3) AND ($4 = '' OR lower(owner) = lower($4))
        AND (NOT $5 OR proposer <> '') AND ($6::date IS NULL OR date BETWEEN $6 AND $7) AND ($8 = '' OR id = $8)
        AND (NOT $12 OR owner = '')
      ORDER BY place LIMIT nullif($10::bigint, 0) OFFSET $11) AS page,
     LATERAL (SELECT * FROM exception WHERE scope_id = $1 AND id = page.id LIMIT 1) AS e
ORDER BY place;

-- name: exception_changes
SELECT at, kind, text FROM exception_change WHERE scope_id = $1 AND exception_id = $2 ORDER BY id;

-- name: locate_items
SELECT id, item, anchor, dossier FROM exception WHERE scope_id = $1 AND id = ANY ($2::text[])
UNION ALL
SELECT id, '', anchor, dossier FROM finding WHERE scope_id = $1 AND id = ANY ($2::text[]) AND state = 'waiting';

-- name: candidates
SELECT one.id, other.id, other.label
FROM finding one,
     LATERAL (SELECT id, label FROM finding WHERE scope_id = $1 AND pair = one.pair AND is_posting <> one.is_posting LIMIT $3) AS other
WHERE one.scope_id = $1 AND one.id = ANY ($2::text[]) ORDER BY other.label;

-- name: open_exceptions_by_day
SELECT least(greatest(date, $2::date - 1), $3::date), count(*), sum(at_risk)
FROM exception WHERE scope_id = $1 AND status = 'open' GROUP BY 1;

-- name: days_of_summaries
SELECT date FROM exception WHERE scope_id = $1 AND id = ANY ($2::text[]) AND dossier = 0
UNION SELECT date FROM finding WHERE scope_id = $1 AND id = ANY ($2::text[]) AND dossier = 0;
