-- name: crosscheck_columns
id, item, part, kind, day, rail, amount, moved, reference, text

-- name: load_crosschecks
SELECT dossier, {crosscheck_columns} FROM crosscheck WHERE dossier = ANY ($1::bigint[]) AND id + 0 <= $2;

-- name: copy_crosschecks
COPY crosscheck (scope_id, dossier, {crosscheck_columns}) FROM STDIN;

-- name: standing_crosschecks
SELECT dossier, {crosscheck_columns}
FROM crosscheck c,
     LATERAL (SELECT id AS last FROM crosscheck WHERE item = c.item AND scope_id = $1 AND part = c.part ORDER BY id + 0 DESC LIMIT 1) AS newest
WHERE scope_id = $1 AND day BETWEEN coalesce($2::date, '-infinity') AND coalesce($3::date, 'infinity') AND kind = ANY ($4::text[]) AND id = last
ORDER BY day, item, part;

-- name: crosscheck_homes
SELECT name, dossier FROM unnest($2::text[]) AS wanted (name),
     LATERAL (SELECT dossier FROM crosscheck WHERE item = name COLLATE "C" AND scope_id = $1 LIMIT 1) AS c;

-- name: mark_emptied
INSERT INTO mark (scope_id, first_day, last_day, dossiers) VALUES ($1, $2, $3, $4);

-- name: checked_days
SELECT result FROM checked_day
WHERE scope_id = $1 AND day BETWEEN coalesce($2::date, '-infinity') AND coalesce($3::date, 'infinity') ORDER BY day, rail;

-- name: has_records
SELECT EXISTS (SELECT FROM statement WHERE scope_id = $1);

-- name: record_stamps
SELECT day, rail, basis, proven FROM checked_day WHERE scope_id = $1;

-- name: forget_checked_days
DELETE FROM checked_day WHERE scope_id = $1 AND day BETWEEN $2 AND $3;

-- name: copy_checked_days
COPY checked_day (scope_id, day, rail, basis, proven, result) FROM STDIN;

-- name: newest_mark
SELECT coalesce(max(id), 0) FROM mark WHERE scope_id = $1;

-- name: marks_since
SELECT first_day, last_day, dossiers, merged, routine, match_version, amounts FROM mark WHERE scope_id = $1 AND id > $2 ORDER BY id DESC;

-- name: marks_with_ids
SELECT first_day, last_day, dossiers, merged, routine, match_version, amounts, ids FROM mark
WHERE scope_id = $1 AND last_day >= $2 AND first_day <= $3 ORDER BY id + 0 DESC;
