-- name: outbox_backlog
SELECT count(*) FILTER (WHERE state = 'waiting'), count(*) FILTER (WHERE state = 'dead'),
       count(*) FILTER (WHERE state = 'waiting' AND tries > 0),
       coalesce((array_agg(problem ORDER BY queued_at) FILTER (WHERE state = 'waiting' AND tries > 0))[1], ''),
       min(queued_at) FILTER (WHERE state = 'waiting')
FROM outbox_channel c,
     LATERAL (SELECT state, queued_at, tries, problem FROM outbox WHERE scope_id = $1 AND channel = c.channel AND state <> 'delivered' OFFSET 0) AS o
WHERE c.scope_id = $1;

-- name: failed_before
SELECT coalesce((SELECT result = 'failed' FROM run
                 WHERE scope_id = $1 AND stage = $2 AND id < $3 AND result IN ('succeeded', 'failed')
                 ORDER BY id DESC LIMIT 1), false);

-- name: prune_outbox
-- Stages that end together skip each other's rows, instead of waiting for them.
WITH delivered AS (
    SELECT ctid FROM outbox WHERE scope_id = $1 AND state = 'delivered' AND delivered_at < $2 FOR UPDATE SKIP LOCKED),
unwanted AS (
    SELECT o.ctid FROM unnest($3::text[]) AS c (name),
    LATERAL (SELECT ctid FROM outbox
             WHERE scope_id = $1 AND channel = c.name AND state <> 'delivered' AND queued_at < now() - make_interval(secs => $4)
             FOR UPDATE SKIP LOCKED) AS o
    WHERE c.name NOT IN (SELECT channel FROM outbox_channel WHERE scope_id = $1))
DELETE FROM outbox WHERE ctid = ANY (ARRAY(TABLE delivered UNION ALL TABLE unwanted));

-- name: open_channel
INSERT INTO outbox_channel (scope_id, channel) VALUES ($1, $2)
ON CONFLICT (scope_id, channel) DO UPDATE SET channel = excluded.channel
RETURNING rest_until;

-- name: rest_channel
UPDATE outbox_channel SET rest_until = $3 WHERE scope_id = $1 AND channel = $2;

-- name: close_channel
WITH closed AS (DELETE FROM outbox_channel WHERE scope_id = $1 AND channel = $2),
     dropped AS (DELETE FROM outbox WHERE scope_id = $1 AND channel = $2 AND state <> 'delivered' RETURNING 1)
SELECT count(*) FROM dropped;

-- name: due_messages
SELECT id, seq, channel, state, type, subject, at, data, tries, next_try_at, failing_since, delivered_at, problem
FROM outbox m
WHERE scope_id = $1 AND channel = $2 AND state = 'waiting' AND next_try_at <= $3 AND (next_try_at, seq) > ($4, $5)
  AND NOT EXISTS (SELECT FROM outbox WHERE subject = m.subject AND seq < m.seq AND state <> 'delivered'
                  AND (scope_id + 0, channel || '') = ($1, $2) OFFSET 0) -- only the index on subject fits
ORDER BY next_try_at, seq LIMIT $6;

-- name: record_tries
UPDATE outbox AS m SET (state, tries, next_try_at, failing_since, delivered_at, problem)
                     = (n.state, n.tries, n.next_try_at, n.failing_since, n.delivered_at, n.problem)
FROM unnest($1::uuid[], $2::text[], $3::text[], $4::integer[], $5::timestamptz[], $6::timestamptz[], $7::timestamptz[], $8::text[])
     AS n (id, channel, state, tries, next_try_at, failing_since, delivered_at, problem)
WHERE m.id = n.id AND m.channel = n.channel;

-- name: list_messages
SELECT id, seq, channel, state, type, subject, at, data, tries, next_try_at, failing_since, delivered_at, problem
FROM outbox WHERE scope_id = $1 AND state = ANY ($2::text[]) ORDER BY seq;

-- name: revive_messages
UPDATE outbox SET state = 'waiting', tries = 0, next_try_at = 'epoch', failing_since = NULL
WHERE scope_id = $1 AND state = 'dead' AND (cardinality($2::uuid[]) = 0 OR id = ANY ($2::uuid[])) RETURNING id;

-- name: channels_in_use
SELECT channel FROM outbox_channel WHERE scope_id = $1;
