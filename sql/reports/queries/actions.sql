-- name: actions_of_report
-- A nightly report, $2, also takes those that only a rerun has shown, since finance reads every night's.
-- An import or a retraction is logged with the time that it bears itself.
WITH unlisted AS (
    UPDATE audit SET listed = true, listed_nightly = $2
    WHERE scope_id = $1 AND NOT listed_nightly AND ($2 OR NOT listed) RETURNING id),
period (since, until) AS (
    SELECT $5::timestamptz, $6::timestamptz
    UNION SELECT to_timestamp(second), to_timestamp(second + 1) FROM unnest($7::bigint[]) AS second
    UNION SELECT at, at + interval '1 microsecond'
    FROM batch b, LATERAL (SELECT b.loaded_at UNION ALL SELECT at FROM retraction WHERE batch_id = b.id) AS done (at)
    WHERE scope_id = $1 AND kind <> 'page' AND last_day >= $3 AND first_day <= $4),
wanted AS (
    SELECT id FROM unlisted
    UNION SELECT id FROM period, LATERAL (SELECT id FROM audit WHERE scope_id = $1 AND at >= since AND at < until OFFSET 0) AS a
    UNION SELECT id FROM unnest($8::text[]) AS s (name), LATERAL (SELECT id FROM audit WHERE subject = name OFFSET 0) AS a
    UNION SELECT id FROM audit WHERE scope_id = $1 AND at >= $5 AND action = $9)
SELECT at, actor, action, subject, reason FROM wanted, LATERAL (SELECT * FROM audit WHERE id = wanted.id LIMIT 1) AS a
WHERE scope_id = $1 AND action <> ALL ($10::text[]) ORDER BY wanted.id;
