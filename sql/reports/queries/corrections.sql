-- name: next_export_number
SELECT coalesce(max(number), 0) + 1 FROM correction_export WHERE scope_id = $1;

-- name: exported_corrections
SELECT c.id, exception_id, account, amount, reference, alike, export, at
FROM exported_correction c JOIN correction_export x ON (x.scope_id, x.number) = (c.scope_id, c.export)
WHERE c.scope_id = $1 AND (exception_id = ANY ($2::text[]) OR reference = ANY ($3::text[]))
  AND NOT EXISTS (SELECT FROM undelivered_export u WHERE (u.scope_id, u.number) = (c.scope_id, c.export))
ORDER BY export DESC, c.id;

-- name: add_export
INSERT INTO correction_export (scope_id, number, at) VALUES ($1, $2, $3);

-- name: copy_exported_corrections
COPY exported_correction (scope_id, export, id, exception_id, account, amount, reference, alike, settlement) FROM STDIN;

-- name: add_undelivered_export
INSERT INTO undelivered_export (scope_id, number) VALUES ($1, $2);
