-- name: begin_rerun
INSERT INTO rerun (scope_id, first_day, last_day, person) VALUES ($1, $2, $3, $4) RETURNING id;

-- name: update_rerun
UPDATE rerun SET (percent, version, error, heard_at) = ($3, $4, $5, CASE WHEN $6 THEN clock_timestamp() END) WHERE scope_id = $1 AND id = $2;

-- name: latest_rerun
SELECT id, first_day, last_day, person, percent, version, error, heard_at IS NOT NULL,
       coalesce(heard_at < clock_timestamp() - make_interval(secs => $4), false)
FROM rerun WHERE scope_id = $1 AND ($2 = 0 OR id = $2) AND ($3 = '' OR person = $3) ORDER BY id DESC LIMIT 1;
