-- name: add_raw_part
INSERT INTO raw_part (owner_id, part, gzip) VALUES ($1, $2, $3);

-- name: raw_parts
SELECT gzip FROM raw_part WHERE owner_id = $1 ORDER BY part;
