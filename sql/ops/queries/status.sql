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

-- name: approval_status
SELECT count(*) FILTER (WHERE approval = 'awaited'), coalesce(sum(amount) FILTER (WHERE approval = 'awaited'), 0),
       count(*) FILTER (WHERE approval = 'given'), coalesce(sum(amount) FILTER (WHERE approval = 'given'), 0)
FROM approval_queue($1);

-- name: state_totals
SELECT submission, outcome, count(*), sum(amount)
FROM transfer_state s JOIN transfer t ON t.id = s.transfer_id
WHERE s.scope_id = $1 GROUP BY 1, 2 ORDER BY 1, 2;
