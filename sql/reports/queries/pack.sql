-- name: versions_of_days
SELECT version FROM report WHERE scope_id = $1 AND last_day >= $2 AND first_day <= $3;

-- name: dossiers_of_approvals
-- Those with a decision on an item that has had an approval since $2, or that is one of the exceptions $3.
SELECT DISTINCT dossier FROM decision WHERE scope_id = $1 AND item IN (
    SELECT item FROM decision WHERE scope_id = $1 AND kind = 'approve' AND at >= $2
    UNION SELECT item FROM exception WHERE scope_id = $1 AND id = ANY ($3::text[]));

-- name: exceptions_by_id
SELECT status, line FROM exception WHERE scope_id = $1 AND id = ANY ($2::text[]);

-- name: changes_of_users
SELECT at, actor, action, subject, reason FROM audit
WHERE scope_id = $1 AND action IN ('add user', 'change role', 'change password', 'disable user', 'enable user') ORDER BY id;
