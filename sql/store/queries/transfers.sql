-- name: transfers_named
SELECT t.id FROM unnest($2::text[]) WITH ORDINALITY AS named (business_id, place)
JOIN transfer t ON t.scope_id = $1 AND t.business_id = named.business_id ORDER BY place;

-- name: due_transfers
SELECT t.id, t.business_id, t.batch_id, t.amount, t.fee, s.attempts, greatest(t.staged_at, t.not_before), s.due_since, s.waived
FROM transfer_state s JOIN transfer t ON t.id = s.transfer_id
WHERE s.scope_id = $1 AND s.submission = 'queued' AND s.send_after <= $2
ORDER BY s.transfer_id;

-- name: sent_since
SELECT coalesce(sum(t.amount), 0)
FROM transfer_state s JOIN transfer t ON t.id = s.transfer_id
WHERE s.scope_id = $1 AND s.attempts > 0 AND s.sent_at >= $2 AND s.outcome <> 'none';

-- name: last_legacy_payments
SELECT transfer_id FROM transfer_state s
WHERE scope_id = $1 AND attempts > 0 AND sent_at BETWEEN $2 AND $3 AND outcome <> 'none'
  AND EXISTS (SELECT FROM observation WHERE transfer_id = s.transfer_id AND kind = 'attempt' AND api = 'legacy' OFFSET 0)
ORDER BY sent_at DESC LIMIT 5;

-- name: sending_transfers
SELECT transfer_id FROM transfer_state WHERE scope_id = $1 AND submission = 'sending' ORDER BY transfer_id;

-- name: transfers_to_look_up
SELECT transfer_id FROM transfer_state WHERE scope_id = $1 AND look_up_until > $2 ORDER BY transfer_id;

-- name: select_transfers
SELECT t.id FROM transfer_state s JOIN transfer t ON t.id = s.transfer_id
WHERE s.scope_id = $1
  AND ($2 = '' OR t.batch_id = $2 AND t.batch_id <> '')
  AND ($3 = '' OR s.submission = $3)
  AND ($4::timestamptz IS NULL OR coalesce(s.sent_at, t.staged_at) >= $4 AND coalesce(s.sent_at, t.staged_at) < $5)
ORDER BY t.id;
