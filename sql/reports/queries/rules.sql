-- name: add_standing_rule
INSERT INTO standing_rule (scope_id, id, name, type, direction, account, code, text, item_cap, month_cap, first_day, expires, note, actor, at)
VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15);

-- name: add_standing_rule_decision
INSERT INTO standing_rule_decision (id, rule_id, kind, at, actor, note, first_day) VALUES ($1, $2, $3, $4, $5, $6, $7);

-- name: end_standing_rule_hits
UPDATE standing_rule_hit SET ended = $2 WHERE scope_id = $1 AND item = ANY ($3::text[]) AND ended IS NULL;

-- name: copy_standing_rule_hits
COPY standing_rule_hit (scope_id, item, dossier, rule_id, fingerprint, amount, first_day, closed_on, began) FROM STDIN;

-- name: dossiers_of_changed_hits
-- Those that reach back before the day $3, and have changed since the report $2.
SELECT coalesce(array_agg(dossier), '{}') FROM standing_rule_hit WHERE scope_id = $1 AND first_day < $3 AND (began > $2 OR ended > $2);
