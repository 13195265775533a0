-- name: undetailed_batches
SELECT batch_id FROM undetailed_batch WHERE batch_id > $1 ORDER BY 1 LIMIT $2;

-- name: raw_part
SELECT gzip, EXISTS (SELECT FROM raw_part WHERE owner_id = $1 AND part = $2 + 1) FROM raw_part WHERE owner_id = $1 AND part = $2;

-- name: detail_events
-- An event that came again is filled from the batch that first held it.
UPDATE event
SET (network_id, instruction_id, end_to_end_id, debtor_name, creditor_name, status_text, translated_debtor, translated_creditor, mentions)
  = (n.network_id, n.instruction_id, n.end_to_end_id, n.debtor_name, n.creditor_name, n.status_text, n.translated_debtor, n.translated_creditor, n.mentions)
FROM unnest($1::bigint[], $2::uuid[], $3::text[], $4::text[], $5::text[], $6::text[], $7::text[], $8::text[], $9::text[], $10::text[], $11::text[])
     AS n (batch_id, digest, network_id, instruction_id, end_to_end_id, debtor_name, creditor_name, status_text, translated_debtor, translated_creditor, mentions)
WHERE event.digest = n.digest AND event.batch_id = n.batch_id;

-- name: forget_undetailed_batches
DELETE FROM undetailed_batch;

-- name: undetailed_replies
SELECT transfer_id, seq, (SELECT raw FROM observation o WHERE o.transfer_id = u.transfer_id AND o.seq = u.seq)
FROM undetailed_reply u WHERE (transfer_id, seq) > ($1, $2) ORDER BY 1, 2 LIMIT $3;

-- name: detail_replies
UPDATE observation o SET (network_id, instruction_id, end_to_end_id) = (n.network_id, n.instruction_id, n.end_to_end_id)
FROM unnest($1::bigint[], $2::integer[], $3::text[], $4::text[], $5::text[]) AS n (transfer_id, seq, network_id, instruction_id, end_to_end_id)
WHERE o.transfer_id = n.transfer_id AND o.seq = n.seq;

-- name: forget_undetailed_replies
DELETE FROM undetailed_reply;
