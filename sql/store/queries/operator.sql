-- name: copy_audit
COPY audit (scope_id, at, actor, action, subject, reason) FROM STDIN;

-- name: list_actions
WITH listed AS (
    UPDATE audit SET listed = true, listed_nightly = $2
    WHERE scope_id = $1 AND NOT listed_nightly AND ($2 OR NOT listed) RETURNING *)
SELECT at, actor, action, subject, reason FROM listed ORDER BY id;

-- name: audit_log
SELECT at, actor, action, subject, reason FROM audit
WHERE scope_id = $1 AND ($2::timestamptz IS NULL OR at >= $2 AND at < $3) ORDER BY id;

-- name: status
SELECT (SELECT count(*) FROM transfer_staging WHERE institution = $2 AND environment = $3 AND state = 'new'),
       count(*) FILTER (WHERE submission = 'queued'), coalesce(sum(amount) FILTER (WHERE submission = 'queued'), 0),
       min(due_since) FILTER (WHERE submission = 'queued' AND due_since <= $4),
       count(*) FILTER (WHERE submission = 'held'), coalesce(sum(amount) FILTER (WHERE submission = 'held'), 0),
       count(*) FILTER (WHERE submission IN ('sending', 'unknown') AND outcome = 'pending'),
       coalesce(sum(amount) FILTER (WHERE submission IN ('sending', 'unknown') AND outcome = 'pending'), 0),
       (SELECT count(*) FROM held_event WHERE scope_id = $1),
       (SELECT count(*) FROM unreadable_batch WHERE scope_id = $1),
       (SELECT count(*) FROM exception WHERE scope_id = $1 AND status = 'open')
FROM transfer_state s JOIN transfer t ON t.id = s.transfer_id
WHERE s.scope_id = $1 AND submission IN ('queued', 'held', 'sending', 'unknown');

-- name: state_totals
SELECT submission, outcome, count(*), sum(amount)
FROM transfer_state s JOIN transfer t ON t.id = s.transfer_id
WHERE s.scope_id = $1 GROUP BY 1, 2 ORDER BY 1, 2;

-- name: select_transfers
SELECT t.id FROM transfer_state s JOIN transfer t ON t.id = s.transfer_id
WHERE s.scope_id = $1
  AND ($2 = '' OR t.batch_id = $2 AND t.batch_id <> '')
  AND ($3 = '' OR s.submission = $3) AND ($4 = '' OR s.outcome = $4) AND ($5 = '' OR s.funds = $5)
  AND ($6::timestamptz IS NULL OR coalesce(s.sent_at, t.staged_at) >= $6 AND coalesce(s.sent_at, t.staged_at) < $7)
ORDER BY t.id;

-- name: hold_events
INSERT INTO held_event (scope_id, event_id, reason) SELECT $1, * FROM unnest($2::bigint[], $3::text[])
ON CONFLICT (scope_id, event_id) DO UPDATE SET reason = excluded.reason;

-- name: forget_held_events
DELETE FROM held_event WHERE scope_id = $1;

-- name: held_events
SELECT reason,
       id, digest, received_at, number, product, inst_id, prod_env, unique_id, time, act_type, act_status,
       track_id, request_id, receipt_id, rail, direction, amount, fee, debtor_account, creditor_account, ambiguous
FROM held_event JOIN event ON id = event_id WHERE scope_id = $1 ORDER BY id DESC LIMIT nullif($2, 0);

-- name: latest_events
-- Those that name this institution, and those that came by its own subscription or files.
SELECT coalesce((SELECT reason FROM held_event WHERE scope_id = $1 AND event_id = e.id), ''),
       id, digest, received_at, number, product, inst_id, prod_env, unique_id, time, act_type, act_status,
       track_id, request_id, receipt_id, rail, direction, amount, fee, debtor_account, creditor_account, ambiguous
FROM event e
WHERE (inst_id, prod_env) = (SELECT inst_id, prod_env FROM scope WHERE id = $1)
   OR $1 = (SELECT scope_id FROM batch WHERE id = e.batch_id)
ORDER BY id DESC LIMIT nullif($2, 0);

-- name: unreadable_batches
SELECT id, name, loaded_at, problem FROM unreadable_batch WHERE scope_id = $1 ORDER BY id;

-- name: find_unreadable_batch
SELECT id, name FROM batch WHERE scope_id = $1 AND id = $2 AND problem <> '';

-- name: close_batch
WITH closed AS (INSERT INTO closed_batch VALUES ($1) ON CONFLICT DO NOTHING RETURNING batch_id)
SELECT EXISTS (SELECT FROM closed);

-- name: has_kept_problem
SELECT EXISTS (SELECT FROM batch WHERE scope_id = $1 AND problem <> '' AND problem = $2)
    OR EXISTS (SELECT FROM delivery WHERE scope_id = $1 AND problem = $2);

-- name: raw_parts
SELECT gzip FROM raw_part WHERE owner_id = $1 ORDER BY part;

-- name: ledger_imports
SELECT b.id, b.name, b.sha256, b.loaded_at, b.row_count, b.added,
       (SELECT coalesce(array_agg(day - DATE '1970-01-01'), '{}') FROM coverage WHERE scope_id = $1 AND batch_id = b.id),
       r.at, coalesce(r.actor, ''), coalesce(r.reason, '')
FROM batch b LEFT JOIN retraction r ON r.batch_id = b.id
WHERE b.scope_id = $1 AND b.kind = 'ledger' AND $2::bigint IN (0, b.id) ORDER BY b.id;

-- name: add_retraction
INSERT INTO retraction (id, batch_id, at, actor, reason) VALUES ($1, $2, $3, $4, $5);

-- name: withdraw_postings
-- A posting stands while any import that has not been retracted holds it.
WITH withdrawn AS (
    UPDATE posting p SET withdrawn_by = $3
    FROM batch b
    WHERE b.id = $2 AND p.scope_id = $1 AND p.post_date BETWEEN b.first_day AND b.last_day AND p.withdrawn_by IS NULL
      AND p.batch_id IN (SELECT batch_id FROM retraction)
      AND NOT EXISTS (SELECT FROM posting_copy c WHERE c.posting_id = p.id AND c.batch_id NOT IN (SELECT batch_id FROM retraction))
    RETURNING p.dossier)
SELECT dossier FROM withdrawn;

-- name: batch_days
SELECT first_day, last_day FROM batch WHERE id = $1;

-- name: mark_again
INSERT INTO mark (scope_id, first_day, last_day, dossiers) VALUES ($1, $2, $3, $4);

-- name: other_readers
SELECT environment || ' of ' || routing_number FROM scope WHERE id <> $1 AND inst_id = $2 AND prod_env = $3 ORDER BY 1;
