-- name: forget_unrequested
DELETE FROM payment WHERE scope_id = $1 AND NOT requested;

-- name: inbound_totals
SELECT outcome::text, count(*), sum(amount) FROM payment WHERE scope_id = $1 AND inbound GROUP BY 1 ORDER BY 1;
