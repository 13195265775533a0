-- name: last_settings
SELECT version, coalesce(body -> 'inputs' -> 'settings', 'null') FROM report WHERE scope_id = $1 ORDER BY version DESC LIMIT 1;

-- name: add_removed_lines
-- Those removed since version $3, the newest, and those that the reports $4, with which this one is compared, had open or removed.
-- None of them was removed before version $6.
WITH added AS (
    INSERT INTO report_line (report_id, section, rank, date, amount, id, fingerprint, body)
    SELECT $2, 'removed_by_settings', 0, date, amount, id, fingerprint, line FROM exception e
    WHERE scope_id = $1 AND removed_after >= $6 AND (removed_after = $3 OR EXISTS (
        SELECT FROM unnest($4::bigint[], $5::text[]) AS list (report_id, section),
             LATERAL (SELECT FROM report_line WHERE report_id = list.report_id AND section = list.section AND id = e.id LIMIT 1) AS listed
        OFFSET 0))
    RETURNING amount, body)
SELECT body::json ->> 'removed_by', count(*), sum(amount) FROM added GROUP BY 1 ORDER BY 1;
