-- name: begin_run
-- The caller holds the stage's lock, so an earlier row that still says running belongs to a dead process.
WITH dead AS (
    UPDATE run SET result = 'interrupted', message = $5
    WHERE scope_id = $1 AND stage = $3 AND result = 'running')
INSERT INTO run (scope_id, run_id, stage, result, started_at) VALUES ($1, $2, $3, 'running', $4) RETURNING id;

-- name: end_run
UPDATE run SET result = $2, ended_at = $3, counts = $4, message = $5, idle = $6 WHERE id = $1;

-- name: running_runs
SELECT id, stage FROM run WHERE scope_id = $1 AND result = 'running';

-- name: runs_without_lock
SELECT id FROM unnest($1::bigint[], $2::bigint[]) AS running (id, key)
WHERE key NOT IN (
    SELECT classid::bigint << 32 | objid::bigint FROM pg_locks
    WHERE locktype = 'advisory' AND objsubid = 1 AND granted AND database = (SELECT oid FROM pg_database WHERE datname = current_database()));

-- name: last_runs
-- $3 passes over the runs that are going on, other than the dead ones $4.
SELECT id, run_id, stage, result, started_at, ended_at, counts, message
FROM unnest($2::text[]) WITH ORDINALITY AS wanted (name, place),
     LATERAL (SELECT * FROM run WHERE scope_id = $1 AND stage = wanted.name AND (NOT $3 OR result <> 'running' OR id = ANY ($4::bigint[]))
              ORDER BY id DESC LIMIT 1) AS latest
ORDER BY place;

-- name: last_success
SELECT max(started_at) FROM run
WHERE scope_id = $1 AND stage = $2 AND result = 'succeeded'
  AND started_at <= coalesce($3::timestamptz, 'infinity') AND NOT misdated;

-- name: page_of_runs
SELECT id, run_id, stage, result, started_at, ended_at, counts, message FROM run
WHERE scope_id = $1 AND ($2::bigint = 0 OR id < $2) AND (NOT $3 OR result IN ('failed', 'interrupted') OR result = 'running' AND id = ANY ($4::bigint[]))
ORDER BY id DESC LIMIT $5;

-- name: fold_idle_run
WITH this AS (SELECT * FROM run WHERE id = $1 AND idle)
DELETE FROM run USING this
WHERE run.id = (SELECT max(id) FROM run WHERE scope_id = this.scope_id AND stage = this.stage AND id < this.id)
  AND run.idle AND (run.result, run.message) = (this.result, this.message);
