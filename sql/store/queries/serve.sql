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

-- name: fold_idle_run
WITH this AS (UPDATE run SET idle = true WHERE id = $1 RETURNING *)
DELETE FROM run USING this
WHERE run.id = (SELECT max(id) FROM run WHERE scope_id = this.scope_id AND stage = this.stage AND id < this.id)
  AND run.idle AND (run.result, run.message) = (this.result, this.message);

-- name: last_ended_runs
SELECT id, run_id, stage, result, started_at, ended_at, counts, message
FROM unnest($2::text[]) AS wanted (name),
     LATERAL (SELECT * FROM run WHERE scope_id = $1 AND stage = wanted.name AND result <> 'running' ORDER BY id DESC LIMIT 1) AS latest;

-- name: last_nightly_report
SELECT body FROM report WHERE scope_id = $1 AND nightly ORDER BY version DESC LIMIT 1;

-- name: add_delivery
INSERT INTO delivery (scope_id, received_at, name, problem, gzip) VALUES ($1, $2, $3, $4, $5) RETURNING id;

-- name: waiting_deliveries
SELECT id FROM delivery WHERE scope_id = $1 ORDER BY id;

-- name: get_delivery
SELECT received_at, name, problem, gzip FROM delivery WHERE scope_id = $1 AND id = $2;

-- name: take_delivery
WITH taken AS (DELETE FROM delivery WHERE scope_id = $1 AND id = $2 RETURNING id)
SELECT EXISTS (SELECT FROM taken);

-- name: delivery_backlog
SELECT count(*), min(received_at) FROM delivery WHERE scope_id = $1;
