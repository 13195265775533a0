-- name: settings_worked_under
-- Until the setpoint is first written, only reports have recorded any.
SELECT coalesce((SELECT value FROM setpoint WHERE scope_id = $1 AND name = $2),
                (SELECT (body -> 'inputs' -> 'settings')::text FROM report WHERE scope_id = $1 ORDER BY version DESC LIMIT 1), 'null');
