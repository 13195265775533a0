-- name: get_slot
SELECT wall_clock AT TIME ZONE 'UTC', claimed_at, pending, failures, retry_at FROM slot WHERE scope_id = $1 AND entry = $2;

-- name: claim_slot
INSERT INTO slot (scope_id, entry, wall_clock, claimed_at, pending)
VALUES ($1, $2, $3::timestamptz AT TIME ZONE 'UTC', $4, coalesce($5::text[], '{}'))
ON CONFLICT (scope_id, entry) DO UPDATE
SET wall_clock = excluded.wall_clock, claimed_at = excluded.claimed_at, pending = excluded.pending, failures = 0, retry_at = NULL;

-- name: finish_slot_stage
UPDATE slot SET pending = array_remove(pending, $4) WHERE scope_id = $1 AND entry = $2 AND claimed_at = $3;

-- name: postpone_slot
UPDATE slot SET failures = $4, retry_at = $5 WHERE scope_id = $1 AND entry = $2 AND claimed_at = $3;
