-- name: find_scope
SELECT id FROM scope WHERE routing_number = $1 AND environment = $2;

-- name: other_spellings
SELECT environment FROM scope
WHERE routing_number = $1 AND environment <> $2 AND lower(environment COLLATE "C") = lower($2::text COLLATE "C") ORDER BY id;

-- name: add_scope
INSERT INTO scope (routing_number, environment) VALUES ($1, $2) ON CONFLICT DO NOTHING;

-- name: keep_scopes_apart
CALL keep_scopes_apart();
