-- name: add_messages
WITH remembered AS (
    UPDATE transfer_state AS s SET told = n.told
    FROM unnest($8::bigint[], $9::text[]) AS n (transfer_id, told) WHERE s.transfer_id = n.transfer_id)
INSERT INTO outbox (scope_id, channel, id, at, subject, type, data)
SELECT $1, $2, id, at, subject, type, data
FROM unnest($3::uuid[], $4::timestamptz[], $5::text[], $6::text[], $7::text[]) WITH ORDINALITY AS m (id, at, subject, type, data, place)
ORDER BY place
ON CONFLICT DO NOTHING;
