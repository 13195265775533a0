-- name: begin_step
SAVEPOINT step;

-- name: keep_step
RELEASE SAVEPOINT step;

-- name: undo_step
ROLLBACK TO SAVEPOINT step;
RELEASE SAVEPOINT step;

-- name: transfers_named
SELECT t.id FROM unnest($2::text[]) WITH ORDINALITY AS named (business_id, place)
JOIN transfer t ON t.scope_id = $1 AND t.business_id = named.business_id ORDER BY place;
