-- name: add_raw_part
INSERT INTO raw_part (owner_id, part, packed) VALUES ($1, $2, $3);

-- name: raw_part
SELECT packed, EXISTS (SELECT FROM raw_part WHERE owner_id = $1 AND part = $2 + 1) FROM raw_part WHERE owner_id = $1 AND part = $2;
