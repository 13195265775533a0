-- name: add_delivery
INSERT INTO delivery (scope_id, received_at, name, problem, packed) VALUES ($1, $2, $3, $4, $5) RETURNING id;

-- name: waiting_deliveries
SELECT id FROM delivery WHERE scope_id = $1 ORDER BY id;

-- name: get_delivery
SELECT received_at, name, problem, packed FROM delivery WHERE scope_id = $1 AND id = $2;

-- name: take_delivery
WITH taken AS (DELETE FROM delivery WHERE scope_id = $1 AND id = $2 RETURNING id)
SELECT EXISTS (SELECT FROM taken);

-- name: delivery_backlog
SELECT count(*), min(received_at) FROM delivery WHERE scope_id = $1;

-- name: forget_held_events
DELETE FROM held_event WHERE scope_id = $1;

-- name: latest_events
-- Those that name this institution, and those that came by its own subscription or files.
SELECT packed FROM event_shelf e
WHERE shelf < $2 AND ((inst_id, prod_env) = (SELECT inst_id, prod_env FROM scope WHERE id = $1) OR $1 = (SELECT scope_id FROM batch WHERE id = e.batch_id))
ORDER BY shelf DESC FETCH FIRST $3 ROWS WITH TIES;

-- name: find_unreadable_batch
SELECT id, number, name FROM batch WHERE scope_id = $1 AND number = $2 AND problem <> '';

-- name: close_batch
WITH closed AS (INSERT INTO closed_batch VALUES ($1) ON CONFLICT DO NOTHING RETURNING batch_id)
SELECT EXISTS (SELECT FROM closed);

-- name: has_kept_problem
SELECT EXISTS (SELECT FROM batch WHERE scope_id = $1 AND problem <> '' AND problem = $2)
    OR EXISTS (SELECT FROM delivery WHERE scope_id = $1 AND problem = $2);

-- name: take_unread_events
DELETE FROM unread_event WHERE scope_id = $1
AND event_id IN (SELECT event_id FROM unread_event WHERE scope_id = $1 AND event_id > $2 ORDER BY event_id LIMIT $3)
RETURNING event_id;

-- name: postings_by_digest
SELECT {posting_columns}
FROM posting WHERE digest = ANY ($2::uuid[]) AND scope_id = $1 AND withdrawn_by IS NULL;

-- name: held_events
SELECT event_id, reason FROM held_event WHERE scope_id = $1 AND event_id >= $2 AND event_id < $3 ORDER BY 1 DESC LIMIT nullif($4, 0);

-- name: unreadable_batches
SELECT id, number, name, loaded_at, problem FROM unreadable_batch WHERE scope_id = $1 ORDER BY number;

-- name: other_readers
SELECT id, inst_id, prod_env FROM scope WHERE id <> $1;

-- name: offer_events
INSERT INTO unread_event (scope_id, event_id) SELECT $1, unnest($2::bigint[]);

-- name: offer_stored_events
-- $4 ids share a shelf. EXCEPT reads each side once, even where no statistics have the events pass for one.
WITH me AS (UPDATE scope SET inst_id = $2, prod_env = $3 WHERE id = $1),
unread AS MATERIALIZED (SELECT id FROM event WHERE scope_id IS DISTINCT FROM $1 EXCEPT SELECT id FROM event WHERE scope_id = $1)
INSERT INTO unread_event (scope_id, event_id)
SELECT $1, id FROM unread WHERE EXISTS (SELECT FROM event_shelf WHERE shelf = id / $4 AND inst_id = $2 AND prod_env = $3 OFFSET 0)
ON CONFLICT DO NOTHING;
