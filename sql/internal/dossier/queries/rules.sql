-- name: standing_rules
SELECT id, name, type, direction, account, code, text, item_cap, month_cap, first_day, expires, note, actor, at
FROM standing_rule WHERE scope_id = $1 ORDER BY id;

-- name: standing_rule_decisions
SELECT r.name, d.kind, d.at, d.actor, d.note, d.first_day
FROM standing_rule_decision d JOIN standing_rule r ON r.id = d.rule_id WHERE r.scope_id = $1 ORDER BY d.id;

-- name: standing_rule_hits
-- As the write $2 left them.
SELECT item, rule_id, fingerprint, amount, first_day, closed_on FROM standing_rule_hit
WHERE scope_id = $1 AND began <= $2 AND (ended IS NULL OR ended > $2);
