-- name: has_common_identifiers
SELECT EXISTS (SELECT FROM common_identifier WHERE scope_id = $1);

-- name: common_identifiers
-- $3 is the number of the last write to see.
SELECT kind, value FROM common_identifier
WHERE scope_id = $1 AND hash = ANY ($2::bigint[]) AND since <= $3 AND (until IS NULL OR until > $3);

-- name: all_common_identifiers
SELECT kind, value FROM common_identifier WHERE scope_id = $1 AND until IS NULL;

-- name: copy_common_identifiers
COPY common_identifier (scope_id, hash, kind, value) FROM STDIN;

-- name: end_common_identifier
UPDATE common_identifier SET until = nextval('fact_id')
WHERE scope_id = $1 AND hash = $2 AND kind = $3 AND value = $4 AND until IS NULL;
