-- name: database_clock
SELECT clock_timestamp();

-- name: begin_step
SAVEPOINT step;

-- name: keep_step
RELEASE SAVEPOINT step;

-- name: undo_step
ROLLBACK TO SAVEPOINT step;
RELEASE SAVEPOINT step;

-- name: wait_briefly
SELECT set_config('lock_timeout', $1, true);

-- name: describe_server
SELECT split_part(current_setting('server_version'), ' ', 1), current_database(),
       current_setting('fsync')::boolean, current_setting('full_page_writes')::boolean,
       EXISTS (SELECT FROM pg_stat_replication)
           AND (current_setting('synchronous_standby_names') = '' OR current_setting('synchronous_commit') = 'local');

-- name: begin
-- An attempt must be on disk before its request leaves, whatever the server's default.
-- A plan that was kept would outlive the settings and the sizes that it was made for.
SELECT set_config('search_path', 'payrecon', true), set_config('jit', 'off', true), set_config('plan_cache_mode', 'force_custom_plan', true),
       CASE current_setting('synchronous_commit') WHEN 'off' THEN set_config('synchronous_commit', 'on', true) END;

-- name: plan_by_index
-- Facts are always found by key. The statistics lag behind a large import, and would otherwise
-- have each chunk scan all that came before it.
SELECT set_config(name, $1, true)
FROM unnest(ARRAY['enable_seqscan', 'enable_hashjoin', 'enable_mergejoin', 'enable_bitmapscan']) AS name;

-- name: describe_database
SELECT current_setting('server_version_num')::integer, current_setting('server_encoding'),
       to_regclass('payrecon.schema_version') IS NOT NULL;

-- name: schema_version
SELECT coalesce(max(version_id), 0) FROM schema_version;

-- name: create_schema
DO $$ BEGIN
    IF to_regnamespace('payrecon') IS NULL THEN
        CREATE SCHEMA payrecon;
    END IF;
END $$;

-- name: lock_transaction
SELECT pg_advisory_xact_lock($1);

-- name: session_process
SELECT pg_backend_pid();

-- name: prepare_lock_session
-- A lock must outlast any timeout that the server sets, but not a host that has vanished.
SELECT set_config(name, value, false)
FROM (VALUES ('statement_timeout', '0'), ('lock_timeout', '0'), ('idle_session_timeout', '0'),
             ('tcp_keepalives_idle', '30'), ('tcp_keepalives_interval', '10'), ('tcp_keepalives_count', '6'))
     AS setting (name, value);

-- name: try_lock_session
SELECT pg_try_advisory_lock($1);

-- name: lock_session
SELECT pg_advisory_lock($1);

-- name: unlock_session
SELECT pg_advisory_unlock_all();
RESET ALL;

-- name: reserve_ids
SELECT array_agg(nextval('fact_id')) FROM generate_series(1, $1::integer);

-- name: get_setpoint
SELECT coalesce((SELECT value FROM setpoint WHERE scope_id = $1 AND name = $2), '');

-- name: set_setpoint
INSERT INTO setpoint (scope_id, name, value) VALUES ($1, $2, $3)
ON CONFLICT (scope_id, name) DO UPDATE SET value = excluded.value;

-- name: init_setpoint
INSERT INTO setpoint (scope_id, name, value) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING;
