-- name: people
SELECT key, name, role, password_hash, disabled, revision,
       EXISTS (SELECT FROM person_identity i WHERE (i.scope_id, i.key) = (p.scope_id, p.key))
FROM person p WHERE scope_id = $1 AND ($2 OR key = $3) ORDER BY key;

-- name: save_person
INSERT INTO person AS p (scope_id, key, name, role, password_hash, disabled) VALUES ($1, $2, $3, $4, $5, $6)
ON CONFLICT (scope_id, key) DO UPDATE
SET (role, password_hash, disabled, revision) = (excluded.role, excluded.password_hash, excluded.disabled, p.revision + 1);

-- name: bind_identity
-- Gives the person whom the subject is: the one it has been, or else the one with its name.
WITH known AS (SELECT key FROM person_identity WHERE (scope_id, issuer, subject) = ($1, $2, $3)),
named AS (INSERT INTO person (scope_id, key, name) SELECT $1, $4, $5 WHERE NOT EXISTS (SELECT FROM known) ON CONFLICT DO NOTHING),
bound AS (INSERT INTO person_identity SELECT $1, $2, $3, $4 WHERE NOT EXISTS (SELECT FROM known) RETURNING key)
SELECT key FROM known UNION ALL SELECT key FROM bound;

-- name: forget_old_tries
DELETE FROM password_try WHERE scope_id = $1 AND since <= $2;

-- name: count_try
INSERT INTO password_try AS t VALUES ($1, $2, $3, 1)
ON CONFLICT (scope_id, source) DO UPDATE SET tries = t.tries + 1 RETURNING tries;

-- name: uncount_try
UPDATE password_try SET tries = tries - 1 WHERE scope_id = $1 AND source = $2;

-- name: forget_tries
DELETE FROM password_try WHERE scope_id = $1 AND source = $2;

-- name: start_session
WITH expired AS (DELETE FROM person_session WHERE scope_id = $1 AND expires_at <= $7)
INSERT INTO person_session (scope_id, token_sha256, key, revision, actor, role, expires_at) VALUES ($1, $2, $3, $4, $5, $6, $8);

-- name: find_session
SELECT p.name, s.actor, s.role, s.notice FROM person_session s JOIN person p USING (scope_id, key, revision)
WHERE scope_id = $1 AND token_sha256 = $2 AND expires_at > $3 AND NOT p.disabled;

-- name: set_session_notice
UPDATE person_session SET notice = $3 WHERE scope_id = $1 AND token_sha256 = $2;

-- name: end_session
DELETE FROM person_session WHERE scope_id = $1 AND token_sha256 = $2;
