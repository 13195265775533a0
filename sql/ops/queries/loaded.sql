-- name: loaded_inputs
SELECT CASE kind WHEN 'page' THEN 'events' ELSE kind END, min(first_day), max(last_day)
FROM standing_batch
WHERE scope_id = $1 AND last_day IS NOT NULL AND (kind IN ('ledger', 'statement', 'balances') OR kind IN ('events', 'page') AND added > not_ours)
GROUP BY 1;

-- name: loaded_payments
SELECT count(*) FROM transfer WHERE scope_id = $1;
