-- name: unlist_inbound
DELETE FROM inbound_payment WHERE event_id = ANY ($2::bigint[]) AND scope_id + 0 = $1;

-- name: copy_inbound
COPY inbound_payment (scope_id, event_id, at, amount, outcome) FROM STDIN;
