-- name: state_columns
attempts, sent_at, look_up_until, due_since, send_after, returned, returned_inferred, submission, outcome, funds, rail, repeatable,
request_id, track_id, reason, waived, approval

-- name: copy_states
COPY transfer_state (transfer_id, {state_columns}, scope_id) FROM STDIN;

-- name: update_states
UPDATE transfer_state AS s SET ({state_columns}) = ({n.state_columns})
FROM unnest($1::bigint[], $2::integer[], $3::timestamptz[], $4::timestamptz[], $5::timestamptz[], $6::timestamptz[], $7::bigint[], $8::bigint[],
            $9::text[], $10::payment_outcome[], $11::transfer_funds[], $12::payment_rail[], $13::boolean[],
            $14::text[], $15::text[], $16::text[], $17::text[], $18::text[]) AS n (transfer_id, {state_columns})
WHERE s.transfer_id = n.transfer_id AND ({s.state_columns}) IS DISTINCT FROM ({n.state_columns})
RETURNING s.transfer_id, s.told;
