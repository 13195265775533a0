-- Each list of columns is in the order that columns.go gives.
-- Each load takes, as $2, the number of the last write that it is to see. Adding 0 to an id keeps the
-- planner from reading the whole primary key for that.

-- name: transfer_columns
id, business_id, request_id, amount, fee, debtor_name, debtor_account, debtor_account_type,
creditor_name, creditor_account, creditor_routing, originator_type, notes, digest, batch_id, staged_at, not_before, queued_by,
sent_at, sent_api, sent_request_id, sent_track_id

-- name: load_transfers
SELECT dossier, {transfer_columns} FROM transfer WHERE dossier = ANY ($1::bigint[]) AND id + 0 <= $2;

-- name: copy_transfers
COPY transfer (scope_id, dossier, {transfer_columns}) FROM STDIN;

-- name: observation_columns
seq, kind, at, attempt, api, request_id, asked, http_status, never_left, codes, track_id, status,
amount, fee, debtor_account, creditor_account, receipt_id, reversal_receipt_id, retry_at, hold, outcome, actor, note,
network_id, instruction_id, end_to_end_id

-- name: load_observations
SELECT transfer_id, {observation_columns} FROM observation WHERE transfer_id = ANY ($1::bigint[]) AND id <= $2 ORDER BY transfer_id, seq;

-- name: copy_observations
COPY observation (raw, transfer_id, {observation_columns}) FROM STDIN;

-- name: posting_columns
id, digest, occurrence, post_date, account, amount, receipt_id, reference, description, posting_id, code

-- name: load_postings
SELECT dossier, {posting_columns}
FROM posting WHERE dossier = ANY ($1::bigint[]) AND id + 0 <= $2 AND (withdrawn_by IS NULL OR withdrawn_by > $2);

-- name: copy_postings
COPY posting (scope_id, dossier, {posting_columns}, batch_id) FROM STDIN;

-- name: load_rejections
SELECT dossier, id, origin, business_id, amount, staged_at, reason FROM rejection WHERE dossier = ANY ($1::bigint[]) AND id + 0 <= $2;

-- name: copy_rejections
COPY rejection (scope_id, dossier, id, origin, business_id, amount, staged_at, reason) FROM STDIN;

-- name: load_ties
SELECT dossier, id, posting, payment, rule FROM tie WHERE dossier = ANY ($1::bigint[]) AND id + 0 <= $2;

-- name: copy_ties
COPY tie (scope_id, dossier, id, posting, payment, rule) FROM STDIN;

-- name: load_decisions
SELECT dossier, id, item, kind, at, actor, note, owner, code, fingerprint, payment, taken_up, rail,
       evidence_id, evidence_name, evidence_size, evidence_sha256
FROM decision WHERE dossier = ANY ($1::bigint[]) AND id + 0 <= $2;

-- name: copy_decisions
COPY decision (scope_id, dossier, id, item, kind, at, actor, note, owner, code, fingerprint, payment, taken_up, rail,
               evidence_id, evidence_name, evidence_size, evidence_sha256) FROM STDIN;

-- name: inherited_explanations
-- Each with whether it was in force, and its dossier has neither gained nor lost a fact from then to the write $2.
SELECT d.id, in_force_through IS NOT NULL AND NOT EXISTS (
    SELECT FROM (SELECT unnest(ARRAY[id, withdrawn_by]) FROM posting WHERE dossier = d.dossier
                 UNION ALL SELECT write FROM event WHERE dossier = d.dossier
                 UNION ALL SELECT o.id FROM transfer t JOIN observation o ON o.transfer_id = t.id WHERE t.dossier = d.dossier) AS write (id)
    WHERE write.id > in_force_through AND write.id <= $2)
FROM inherited_explanation JOIN decision d ON d.id = decision_id WHERE decision_id = ANY ($1::bigint[]);
