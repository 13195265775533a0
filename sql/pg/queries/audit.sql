-- name: copy_audit
COPY audit (scope_id, at, actor, action, subject, reason) FROM STDIN;

-- name: audit_log
SELECT at, actor, action, subject, reason FROM audit
WHERE scope_id = $1 AND ($2::timestamptz IS NULL OR at >= $2 AND at < $3) ORDER BY id;

-- name: add_access
INSERT INTO audit (scope_id, at, actor, action, subject, reason, listed, listed_nightly) VALUES ($1, $2, $3, $4, $5, $6, true, true);
