-- name: overlapping_scopes
-- This scope, and those that may hold a second history of its payments.
SELECT id, routing_number, environment, retired FROM scope
WHERE (routing_number, lower(environment COLLATE "C")) = ($2, lower($3::text COLLATE "C")) OR (inst_id, prod_env) = ($4, $5) OR id = $1
ORDER BY id;

-- name: queued_and_sent_by
SELECT mine.business_id
FROM transfer_state queued
JOIN transfer mine ON mine.id = queued.transfer_id
JOIN transfer theirs ON theirs.business_id = mine.business_id AND theirs.scope_id = $2
JOIN transfer_state sent ON sent.transfer_id = theirs.id
WHERE queued.scope_id = $1 AND queued.submission = 'queued' AND sent.outcome NOT IN ('none', 'rejected', 'failed')
ORDER BY queued.transfer_id;

-- name: retire_scope
UPDATE scope SET retired = $2 WHERE id = $1;
