-- name: mark_misdated_runs
UPDATE run SET misdated = true WHERE id IN (
    SELECT id FROM run WHERE scope_id = $1 AND stage = ANY ($2::text[]) AND result = 'succeeded' AND started_at > $3 AND NOT misdated
    ORDER BY id FOR UPDATE);

-- name: first_run_at
SELECT min(started_at) FROM run WHERE scope_id = $1;

-- name: first_day_reported_after
SELECT min(first_day) FROM report WHERE scope_id = $1 AND nightly AND issued_at > $2;

-- name: hasten_outbox
WITH channels AS (UPDATE outbox_channel SET rest_until = $3 WHERE scope_id = $1 AND channel = $2 AND rest_until > $4)
UPDATE outbox SET next_try_at = $3, failing_since = least(failing_since, $3)
WHERE scope_id = $1 AND channel = $2 AND state = 'waiting' AND next_try_at > $4;
