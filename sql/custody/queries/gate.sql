-- name: custody
SELECT c.origin, c.place, c.started, w.origin, w.place, w.started, c.doubt,
       coalesce((SELECT max(id) FROM send_mark WHERE scope_id = $1 AND $2 IN (hash, previous) AND NOT lost), 0),
       coalesce((SELECT value FROM setpoint WHERE scope_id = $1 AND name = $3), '')
FROM custody c, whereabouts() w WHERE c.scope_id = $1;

-- name: advance_send_mark
UPDATE send_mark SET previous = $2, hash = $3, at = now() WHERE id = $1;

-- name: add_send_mark
-- A host without a lasting folder leaves a new mark on every run.
WITH pruned AS (DELETE FROM send_mark WHERE id IN (SELECT id FROM send_mark WHERE scope_id = $1 ORDER BY at DESC OFFSET 1000))
INSERT INTO send_mark (scope_id, hash, previous, lost)
SELECT $1, $2, $2, $3 WHERE NOT EXISTS (SELECT FROM send_mark WHERE scope_id = $1 AND hash = $2);

-- name: vouch_for_server
UPDATE custody SET place = $2, started = $3 WHERE scope_id = $1;

-- name: doubt_custody
UPDATE custody SET doubt = $2 WHERE scope_id = $1;

-- name: accept_custody
WITH accepted AS (UPDATE send_mark SET lost = false WHERE scope_id = $1 AND lost)
UPDATE custody SET (origin, place, started, doubt) = (SELECT origin, place, NULL::timestamptz, '' FROM whereabouts()) WHERE scope_id = $1;
