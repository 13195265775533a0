-- name: forget_inbound
DELETE FROM inbound_payment WHERE scope_id = $1;

-- name: select_inbound
SELECT event_id FROM inbound_payment
WHERE scope_id = $1 AND ($2 = '' OR outcome = $2) AND ($3::timestamptz IS NULL OR at >= $3 AND at < $4)
ORDER BY at, event_id;

-- name: inbound_totals
SELECT outcome, count(*), sum(amount) FROM inbound_payment WHERE scope_id = $1 GROUP BY 1 ORDER BY 1;

-- name: undetailed_batches
SELECT batch_id FROM undetailed_batch WHERE batch_id > $1 ORDER BY 1 LIMIT $2;

-- name: raw_part
SELECT gzip, EXISTS (SELECT FROM raw_part WHERE owner_id = $1 AND part = $2 + 1) FROM raw_part WHERE owner_id = $1 AND part = $2;

-- name: detail_events
-- An event that came again is filled from the batch that first held it.
UPDATE event
SET (network_id, debtor_name, creditor_name, status_text, translated_debtor, translated_creditor, mentions)
  = (n.network_id, n.debtor_name, n.creditor_name, n.status_text, n.translated_debtor, n.translated_creditor, n.mentions)
FROM unnest($1::bigint[], $2::uuid[], $3::text[], $4::text[], $5::text[], $6::text[], $7::text[], $8::text[], $9::text[])
     AS n (batch_id, digest, network_id, debtor_name, creditor_name, status_text, translated_debtor, translated_creditor, mentions)
WHERE event.digest = n.digest AND event.batch_id = n.batch_id;

-- name: forget_undetailed_batches
DELETE FROM undetailed_batch;
