-- name: add_stray_credits
INSERT INTO stray_credit (scope_id, posting_id) SELECT $1, unnest($2::bigint[]) ON CONFLICT DO NOTHING;
