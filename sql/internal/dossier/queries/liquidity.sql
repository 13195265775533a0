-- name: queued_total
SELECT count(*), coalesce(sum(amount), 0) FROM transfer_state s JOIN transfer t ON t.id = s.transfer_id
WHERE s.scope_id = $1 AND submission = 'queued';

-- name: marks_from_day
SELECT first_day, last_day, dossiers, merged, routine, match_version, amounts FROM mark
WHERE scope_id = $1 AND last_day >= $2 ORDER BY id + 0 DESC;
