-- name: describe_server
SELECT split_part(current_setting('server_version'), ' ', 1), current_database(),
       current_setting('fsync')::boolean, current_setting('full_page_writes')::boolean,
       EXISTS (SELECT FROM pg_stat_replication)
           AND (current_setting('synchronous_standby_names') = '' OR current_setting('synchronous_commit') = 'local');
