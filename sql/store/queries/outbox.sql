-- name: outbox_backlog
SELECT count(*) FILTER (WHERE state = 'waiting'), count(*) FILTER (WHERE state = 'dead'),
       min(queued_at) FILTER (WHERE state = 'waiting')
FROM outbox_channel c,
     LATERAL (SELECT state, queued_at FROM outbox WHERE scope_id = $1 AND channel = c.channel AND state <> 'delivered' OFFSET 0) AS o
WHERE c.scope_id = $1;
