-- name: forget_inbound
DELETE FROM inbound_payment WHERE scope_id = $1;

-- name: select_inbound
SELECT event_id FROM inbound_payment
WHERE scope_id = $1 AND ($2 = '' OR outcome = $2) AND ($3::timestamptz IS NULL OR at >= $3 AND at < $4)
ORDER BY at, event_id;

-- name: inbound_totals
SELECT outcome, count(*), sum(amount) FROM inbound_payment WHERE scope_id = $1 GROUP BY 1 ORDER BY 1;
