-- name: last_settings
SELECT version, coalesce(body -> 'inputs' -> 'settings', 'null') FROM report WHERE scope_id = $1 ORDER BY version DESC LIMIT 1;

-- name: add_removed_lines
-- Those removed since version $2, the newest, and those that the reports $3, with which this one is compared, had open or removed.
-- None of them was removed before version $5. INTERSECT reads each side once, whatever the statistics say.
WITH removed AS (SELECT id, removed_after FROM exception WHERE scope_id = $1 AND removed_after >= $5),
wanted AS (
    SELECT id FROM removed WHERE removed_after = $2
    UNION
    (SELECT id FROM removed
     INTERSECT
     SELECT id FROM unnest($3::bigint[], $4::text[]) AS list (owner, name),
                    LATERAL (SELECT id FROM report_line WHERE report_id = owner AND section = name OFFSET 0) AS listed
     WHERE EXISTS (SELECT FROM removed WHERE removed_after <> $2))),
stored AS (
    INSERT INTO stored_line (amount, date, id, fingerprint, body)
    SELECT amount, date, e.id, fingerprint, line
    FROM wanted, LATERAL (SELECT * FROM exception WHERE scope_id = $1 AND id = wanted.id LIMIT 1) AS e
    RETURNING *),
listed AS (
    INSERT INTO draft_line (section, number, rank, age, id, fingerprint) SELECT 'removed_by_settings', number, 0, 0, id, fingerprint FROM stored)
SELECT body::json ->> 'removed_by', count(*), sum(amount) FROM stored GROUP BY 1 ORDER BY 1;
