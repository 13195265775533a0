-- name: upstream_grants
-- A template: the role as an identifier, and then the role, institution and environment as literals.
INSERT INTO payrecon.upstream_role (role, institution, environment) VALUES (%[2]s, %[3]s, %[4]s)
    ON CONFLICT (role) DO UPDATE SET institution = excluded.institution, environment = excluded.environment;
GRANT USAGE ON SCHEMA payrecon TO %[1]s;
GRANT INSERT (institution, environment, business_id, amount, debtor_name, debtor_account, debtor_account_type,
              creditor_name, creditor_account, creditor_routing, originator_type, notes, fee, not_before, batch_id),
      SELECT (id, institution, environment, business_id, batch_id, staged_at, state, error)
    ON payrecon.transfer_staging TO %[1]s;
GRANT SELECT ON payrecon.transfer_status, payrecon.own_scope TO %[1]s;

-- name: describe_role
-- Whether it exists, whether it is beyond confining, and the other scope that it serves, itself or through another role.
SELECT r.oid IS NOT NULL,
       coalesce(r.rolbypassrls OR has_table_privilege(r.oid, 'transfer'::regclass, 'SELECT'), false),
       coalesce((SELECT min(u.environment || ' of ' || u.institution)
                 FROM upstream_role u JOIN upstream_grantee USING (role) JOIN pg_roles bound ON bound.rolname = role
                 WHERE pg_has_role(r.oid, bound.oid, 'USAGE') AND (u.institution, u.environment) <> ($2, $3)), '')
FROM (SELECT) AS one LEFT JOIN pg_roles r ON r.rolname = $1::text;

-- name: stranded_roles
SELECT role FROM upstream_grantee
WHERE role NOT IN (SELECT role FROM upstream_role) AND (SELECT count(*) FROM scope) > 1 ORDER BY 1;
