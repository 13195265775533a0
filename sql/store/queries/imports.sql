-- name: all_dossiers
SELECT dossiers FROM mark WHERE scope_id = $1;

-- name: add_batch
-- An institution stores one batch at a time, and one that is rolled back leaves no gap in the numbers.
INSERT INTO batch (id, scope_id, kind, name, sha256, loaded_at, row_count, added, not_ours, first_day, last_day, problem, other_owner, side, number)
VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14,
        CASE WHEN $3::text <> 'page' OR $12::text <> '' THEN (SELECT coalesce(max(number), 0) + 1 FROM batch WHERE scope_id = $2::integer) END);

-- name: import_of_other_side
SELECT coalesce(min(number), 0) FROM standing_batch WHERE scope_id = $1 AND kind = 'ledger' AND side <> $2;

-- name: has_batch
SELECT EXISTS (SELECT FROM standing_batch WHERE sha256 = $3 AND scope_id = $1 AND kind = $2);

-- name: save_import
SAVEPOINT import;

-- name: has_unread
SELECT EXISTS (SELECT FROM unread_event WHERE scope_id = $1), EXISTS (SELECT FROM kept_answer WHERE scope_id = $1);

-- name: known_postings
SELECT p.id, p.digest, p.occurrence, p.amount, p.receipt_id,
       CASE WHEN p.batch_id = $2 THEN ARRAY[p.reference, p.description, p.code] END,
       (SELECT content FROM posting_copy c WHERE c.posting_id = p.id AND c.batch_id = $2)
FROM posting p WHERE p.digest = ANY ($3::uuid[]) AND p.scope_id = $1 AND p.withdrawn_by IS NULL
ORDER BY p.digest, p.occurrence;

-- name: copy_posting_copies
COPY posting_copy (batch_id, posting_id, content) FROM STDIN;

-- name: imports_holding
SELECT b.number
FROM posting p, LATERAL (SELECT p.batch_id UNION SELECT batch_id FROM posting_copy WHERE posting_id = p.id) AS holder (id),
     LATERAL (SELECT number FROM standing_batch WHERE id = holder.id OFFSET 0) AS b
WHERE p.digest = $3 AND p.scope_id = $1 AND p.withdrawn_by IS NULL AND holder.id <> $2
ORDER BY 1;

-- name: bar_ids
-- An id too long for the index is far too long to be admitted.
INSERT INTO barred_id (scope_id, business_id, at, reason)
SELECT $1, id, $3, $4 FROM unnest($2::text[]) AS id WHERE octet_length(id) <= 2000
ON CONFLICT DO NOTHING;

-- name: barred_ids
SELECT business_id, reason FROM barred_id
WHERE EXISTS (SELECT FROM barred_id WHERE scope_id = $1) AND business_id = ANY ($2::text[]) AND scope_id = $1;

-- name: last_rejection
SELECT staged_at, reason FROM rejection WHERE scope_id = $1 AND lower(business_id) = lower($2) ORDER BY id DESC LIMIT 1;

-- name: add_coverage
INSERT INTO coverage (scope_id, batch_id, day, closed) SELECT $1, $2, unnest($3::date[]), true;

-- name: answer_staged
UPDATE transfer_staging AS s SET state = a.state, error = nullif(a.error, '')
FROM unnest($1::bigint[], $2::text[], $3::text[]) AS a (id, state, error) WHERE s.id = a.id;

-- name: known_rejections
SELECT origin FROM rejection WHERE origin = ANY ($2::text[]) AND scope_id = $1;

-- name: inbox_files
SELECT name, size, modified_at, problem, reread_on FROM inbox_file WHERE scope_id = $1 AND inbox = $2 ORDER BY name;

-- name: note_inbox_file
INSERT INTO inbox_file (scope_id, name, size, modified_at, problem, reread_on, named_day, inbox) VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
ON CONFLICT (scope_id, inbox, name) DO UPDATE SET (size, modified_at, problem, reread_on) = ($3, $4, $5, $6);

-- name: forget_inbox_files
DELETE FROM inbox_file WHERE scope_id = $1 AND inbox = $2 AND name = ANY ($3::text[]);

-- name: outdated_imports
-- The standing imports named $3 that hold a posting which batch $2 lacks, on the days $4 or, if that is NULL, on any.
SELECT b.number FROM standing_batch b
WHERE b.scope_id = $1 AND b.kind = 'ledger' AND b.name = $3
  AND EXISTS (
      SELECT FROM generate_series(0, b.last_day - b.first_day) AS later, posting p
      WHERE ($4::date[] IS NULL OR b.first_day + later = ANY ($4::date[]))
        AND p.post_date = b.first_day + later AND p.scope_id = $1 AND p.withdrawn_by IS NULL AND p.batch_id <> $2
        AND NOT EXISTS (SELECT FROM posting_copy c WHERE c.posting_id = p.id AND c.batch_id = $2 OFFSET 0)
        AND (p.batch_id = b.id OR EXISTS (SELECT FROM posting_copy c WHERE c.posting_id = p.id AND c.batch_id = b.id OFFSET 0))
      OFFSET 0);

-- name: note_outdated_imports
-- An import is current again once the file is back to its bytes.
WITH restored AS (
    DELETE FROM outdated_import USING batch b WHERE b.id = batch_id AND b.scope_id = $1 AND b.name = $2 AND b.sha256 = $3)
INSERT INTO outdated_import SELECT id FROM batch WHERE scope_id = $1 AND number = ANY ($4::bigint[]) ON CONFLICT DO NOTHING;

-- name: settings_worked_under
-- Until the setpoint is first written, only reports have recorded any.
SELECT coalesce((SELECT value FROM setpoint WHERE scope_id = $1 AND name = $2),
                (SELECT (body -> 'inputs' -> 'settings')::text FROM report WHERE scope_id = $1 ORDER BY version DESC LIMIT 1), 'null');
