-- name: search_latest
-- The statement is completed with its bounds, its order and its conditions.
SELECT id, at FROM (SELECT * FROM payment WHERE {bounds} ORDER BY {order} LIMIT {latest}) AS p
WHERE {checks} ORDER BY {order} LIMIT {limit};

-- name: search_all
-- OFFSET keeps the planner from walking all payments in order, in the hope of an early end.
SELECT id, at FROM (SELECT id, at FROM payment p WHERE {bounds} AND {lookups} OFFSET 0) AS fit ORDER BY {order} LIMIT {limit};

-- name: term_shares
WITH latest AS MATERIALIZED (SELECT words::tsvector FROM payment WHERE scope_id = $1 ORDER BY at DESC, id DESC LIMIT 500)
SELECT (SELECT count(*) FILTER (WHERE words @@ term) / greatest(count(*), 1)::float FROM latest)
FROM unnest($2::tsquery[]) WITH ORDINALITY AS sought (term, place) ORDER BY place;

-- name: anchors_in_state
SELECT anchor FROM finding WHERE scope_id = $1 AND state = 'waiting' AND $2 IN ('waiting', 'matched')
UNION ALL
SELECT anchor FROM exception WHERE scope_id = $1 AND status = 'open' AND $2 IN ('exception', 'matched')
UNION ALL
SELECT anchor FROM exception WHERE scope_id = $1 AND status = 'explained' AND $2 IN ('explained', 'matched');

-- name: last_write_reported
SELECT coalesce(max(known_through), 0) FROM report WHERE scope_id = $1;
