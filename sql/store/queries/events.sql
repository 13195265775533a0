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

-- name: forget_held_events
DELETE FROM held_event WHERE scope_id = $1;

-- name: latest_events
-- Those that name this institution, and those that came by its own subscription or files.
SELECT coalesce((SELECT reason FROM held_event WHERE scope_id = $1 AND event_id = e.id), ''), {event_columns}
FROM event e
WHERE (inst_id, prod_env) = (SELECT inst_id, prod_env FROM scope WHERE id = $1)
   OR $1 = (SELECT scope_id FROM batch WHERE id = e.batch_id)
ORDER BY id DESC LIMIT nullif($2, 0);

-- name: find_unreadable_batch
SELECT id, name FROM batch WHERE scope_id = $1 AND id = $2 AND problem <> '';

-- name: close_batch
WITH closed AS (INSERT INTO closed_batch VALUES ($1) ON CONFLICT DO NOTHING RETURNING batch_id)
SELECT EXISTS (SELECT FROM closed);

-- name: has_kept_problem
SELECT EXISTS (SELECT FROM batch WHERE scope_id = $1 AND problem <> '' AND problem = $2)
    OR EXISTS (SELECT FROM delivery WHERE scope_id = $1 AND problem = $2);

-- name: take_unread_events
WITH taken AS (
    DELETE FROM unread_event WHERE scope_id = $1
    AND event_id IN (SELECT event_id FROM unread_event WHERE scope_id = $1 AND event_id > $2 ORDER BY event_id LIMIT $3)
    RETURNING event_id)
SELECT {event_columns} FROM taken JOIN event ON event.id = event_id ORDER BY id;

-- name: copy_events
COPY event (batch_id, {event_columns}) FROM STDIN;

-- name: postings_by_digest
SELECT {posting_columns}
FROM posting WHERE digest = ANY ($2::uuid[]) AND scope_id = $1 AND withdrawn_by IS NULL;

-- name: held_events
SELECT reason, {event_columns}
FROM held_event JOIN event ON id = event_id WHERE scope_id = $1 ORDER BY id DESC LIMIT nullif($2, 0);

-- name: unreadable_batches
SELECT id, name, loaded_at, problem FROM unreadable_batch WHERE scope_id = $1 ORDER BY id;
