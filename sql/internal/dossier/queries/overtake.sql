-- name: forget_claims
DELETE FROM import_claim WHERE scope_id = $1;

-- name: copy_claims_of_import
COPY import_claim (scope_id, bucket, hashes) FROM STDIN;

-- name: is_claimed
SELECT EXISTS (SELECT FROM unnest($2::integer[], $3::bytea[]) AS trait (bucket, hash)
               JOIN import_claim c ON c.scope_id = $1 AND c.bucket = trait.bucket WHERE position(hash IN hashes) > 0);

-- name: add_overtaking
INSERT INTO overtaking (scope_id, transfers) VALUES ($1, $2);

-- name: has_overtakings
SELECT EXISTS (SELECT FROM overtaking WHERE scope_id = $1);

-- name: take_overtakings
WITH taken AS (DELETE FROM overtaking WHERE scope_id = $1 RETURNING transfers)
SELECT DISTINCT unnest(transfers) FROM taken ORDER BY 1;

-- name: undo_import
ROLLBACK TO SAVEPOINT import;

-- name: share_and_lock
SELECT pg_advisory_xact_lock($2) FROM (SELECT pg_advisory_xact_lock_shared($1) OFFSET 0) AS shared;

-- name: lock_to_overtake
SELECT pg_try_advisory_xact_lock_shared($3)
FROM (SELECT pg_advisory_xact_lock($2) FROM (SELECT pg_advisory_xact_lock_shared($1) OFFSET 0) AS shared OFFSET 0) AS held;

-- name: try_to_share
SELECT pg_try_advisory_xact_lock_shared($1) AND pg_try_advisory_xact_lock_shared($2);
