-- name: undetailed_replies
SELECT transfer_id, seq, (SELECT raw FROM observation o WHERE o.transfer_id = u.transfer_id AND o.seq = u.seq)
FROM undetailed_reply u WHERE (transfer_id, seq) > ($1, $2) ORDER BY 1, 2 LIMIT $3;

-- name: detail_replies
UPDATE observation o SET (network_id, instruction_id, end_to_end_id) = (n.network_id, n.instruction_id, n.end_to_end_id)
FROM unnest($1::bigint[], $2::integer[], $3::text[], $4::text[], $5::text[]) AS n (transfer_id, seq, network_id, instruction_id, end_to_end_id)
WHERE o.transfer_id = n.transfer_id AND o.seq = n.seq;

-- name: forget_undetailed_replies
DELETE FROM undetailed_reply;

-- name: has_released_events
SELECT to_regclass('released_event') IS NOT NULL;

-- name: released_batches
SELECT id, row_count FROM batch WHERE id IN (SELECT batch_id FROM released_event GROUP BY 1) ORDER BY id;

-- name: detail_columns
network_id, instruction_id, end_to_end_id, debtor_name, creditor_name, status_text, translated_debtor, translated_creditor, mentions

-- name: begin_event_details
CREATE TEMPORARY TABLE event_detail (
    digest uuid, network_id text, instruction_id text, end_to_end_id text, debtor_name text, creditor_name text, status_text text,
    translated_debtor text, translated_creditor text, mentions text);

-- name: copy_event_details
COPY event_detail (digest, {detail_columns}) FROM STDIN;

-- name: index_event_details
CREATE INDEX ON event_detail (digest);
CREATE INDEX ON released_event_link (event_id);

-- name: count_released_events
SELECT count(*) FROM released_event;

-- name: released_events
-- An event that is not found in its XML has no details.
SELECT scopes, dossiers, writes, batch_id, id, digest, received_at, number, product, inst_id, prod_env, unique_id, time, act_type, act_status,
       track_id, request_id, receipt_id, rail, direction, amount, fee, debtor_account, creditor_account, ambiguous, {detail_columns}
FROM (SELECT * FROM released_event WHERE id > $1 ORDER BY id LIMIT $2) AS e,
     LATERAL (SELECT array_agg(scope_id), array_agg(dossier), array_agg(id) FROM released_event_link WHERE event_id = e.id) AS link (scopes, dossiers, writes),
     LATERAL (SELECT {detail_columns} FROM event_detail WHERE digest = e.digest
              UNION ALL SELECT '', '', '', '', '', '', '', '', '' LIMIT 1) AS detail
ORDER BY id;

-- name: drop_released_events
DROP TABLE released_event, released_event_link, event_detail;
