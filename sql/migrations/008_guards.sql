-- Guards against a wrong clock, a second history of the same payments, and another institution's upstream system.

-- +goose Up
SET LOCAL search_path = payrecon;

-- A run that was found to be dated in the future. It proves nothing, even once its time has come.
ALTER TABLE run ADD misdated boolean NOT NULL DEFAULT false;
CREATE INDEX ON run (scope_id) WHERE result = 'running';

-- A retired environment keeps its history, and never sends.
ALTER TABLE scope ADD retired boolean NOT NULL DEFAULT false;

-- Whose upstream system each role is. It goes by name, because a restore numbers the roles anew.
CREATE TABLE upstream_role (
    role        text PRIMARY KEY,
    institution text NOT NULL,
    environment text NOT NULL,
    FOREIGN KEY (institution, environment) REFERENCES scope (routing_number, environment)
);

-- The roles that have been granted the staging table or the status view, and not the payments themselves.
CREATE VIEW upstream_grantee AS
SELECT DISTINCT rolname::text AS role
FROM pg_class c JOIN pg_attribute a ON a.attrelid = c.oid, aclexplode(c.relacl || a.attacl) AS granted, pg_roles r
WHERE c.oid IN ('transfer_staging'::regclass, 'transfer_status'::regclass) AND r.oid = granted.grantee
  AND NOT has_table_privilege(r.oid, 'transfer'::regclass, 'SELECT');

INSERT INTO upstream_role
SELECT role, routing_number, environment FROM upstream_grantee, scope WHERE (SELECT count(*) FROM scope) = 1;

-- What the current role may stage for and read. One that can read the payments themselves has nothing to be kept from.
CREATE VIEW own_scope WITH (security_barrier) AS
SELECT id, routing_number AS institution, environment FROM scope
WHERE has_table_privilege('transfer'::regclass, 'SELECT')
   OR (SELECT count(*) FROM scope) = 1
   OR (routing_number, environment) IN (
        SELECT institution, environment FROM upstream_role JOIN pg_roles r ON rolname = role WHERE pg_has_role(r.oid, 'USAGE'));
GRANT SELECT ON own_scope TO PUBLIC;

CREATE POLICY own_rows ON transfer_staging USING ((institution, environment) IN (SELECT institution, environment FROM own_scope));

-- The barrier keeps a reader's own conditions, whose errors quote values, away from the rows of others.
CREATE OR REPLACE VIEW transfer_status WITH (security_barrier) AS
SELECT scope.institution, scope.environment, t.business_id,
       nullif(s.request_id, '') AS request_id, nullif(s.track_id, '') AS track_id,
       t.amount * 0.01 AS amount, nullif(t.batch_id, '') AS batch_id,
       s.submission, s.outcome, s.funds, nullif(s.reason, '') AS reason, t.staged_at, s.sent_at
FROM transfer t
JOIN transfer_state s ON s.transfer_id = t.id
JOIN own_scope scope ON scope.id = t.scope_id;

-- Row security rules out COPY, and a dump by any role but the owner, so it waits for a second scope.
-- The timeout keeps a long reader from leaving everyone else queued behind this.
-- +goose StatementBegin
CREATE PROCEDURE keep_scopes_apart() LANGUAGE plpgsql SET lock_timeout = '30s' AS $$
BEGIN
    IF (SELECT count(*) FROM payrecon.scope) > 1
       AND NOT (SELECT relrowsecurity FROM pg_class WHERE oid = 'payrecon.transfer_staging'::regclass) THEN
        ALTER TABLE payrecon.transfer_staging ENABLE ROW LEVEL SECURITY;
    END IF;
END $$;
-- +goose StatementEnd
CALL keep_scopes_apart();
