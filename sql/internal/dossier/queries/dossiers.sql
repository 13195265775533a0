-- name: find_identifiers
-- At most $2 rows of each hash, which come together.
SELECT wanted.hash, dossier
FROM unnest($1::bigint[]) AS wanted (hash), LATERAL (SELECT dossier FROM identifier WHERE hash = wanted.hash LIMIT $2) AS sharer
ORDER BY 1;

-- name: copy_identifiers
COPY identifier (hash, dossier) FROM STDIN;

-- name: dossiers_of_transfers
SELECT dossier FROM transfer WHERE id = ANY ($1::bigint[]);

-- name: dossiers_of_business_ids
SELECT t.dossier
FROM unnest($2::text[]) AS wanted (id),
     LATERAL (SELECT dossier FROM transfer WHERE business_id = wanted.id COLLATE "C" AND scope_id = $1 LIMIT 1) AS t;

-- name: hold_events
INSERT INTO held_event (scope_id, event_id, reason) SELECT $1, * FROM unnest($2::bigint[], $3::text[])
ON CONFLICT (scope_id, event_id) DO UPDATE SET reason = excluded.reason;

-- name: copy_marks
COPY mark (scope_id, first_day, last_day, dossiers, merged, routine, match_version, amounts, ids) FROM STDIN;

-- name: copy_states
COPY transfer_state (scope_id, transfer_id, attempts, due_since, send_after, sent_at, look_up_until,
                     submission, outcome, funds, request_id, track_id, reason, waived, likeness, returned, returned_inferred, approval) FROM STDIN;

-- name: update_states
UPDATE transfer_state AS s
SET (attempts, due_since, send_after, sent_at, look_up_until, submission, outcome, funds, request_id, track_id, reason, waived, likeness, returned, returned_inferred, approval)
  = (n.attempts, n.due_since, n.send_after, n.sent_at, n.look_up_until, n.submission, n.outcome, n.funds, n.request_id, n.track_id, n.reason, n.waived, n.likeness, n.returned, n.returned_inferred, n.approval)
FROM unnest($1::bigint[], $2::integer[], $3::timestamptz[], $4::timestamptz[], $5::timestamptz[], $6::timestamptz[],
            $7::text[], $8::text[], $9::text[], $10::text[], $11::text[], $12::text[], $13::text[], $14::bigint[], $15::bigint[], $16::bigint[], $17::text[])
     AS n (transfer_id, attempts, due_since, send_after, sent_at, look_up_until, submission, outcome, funds, request_id, track_id, reason, waived, likeness, returned, returned_inferred, approval)
WHERE s.transfer_id = n.transfer_id
  AND (s.attempts, s.due_since, s.send_after, s.sent_at, s.look_up_until, s.submission, s.outcome, s.funds, s.request_id, s.track_id, s.reason, s.waived, s.likeness, s.returned, s.returned_inferred, s.approval)
      IS DISTINCT FROM
      (n.attempts, n.due_since, n.send_after, n.sent_at, n.look_up_until, n.submission, n.outcome, n.funds, n.request_id, n.track_id, n.reason, n.waived, n.likeness, n.returned, n.returned_inferred, n.approval)
RETURNING s.transfer_id, s.told;
