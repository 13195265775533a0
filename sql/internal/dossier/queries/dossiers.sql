-- name: find_by_value
-- At most $2 rows of each value, in any role.
SELECT hash, dossier FROM unnest($1::bigint[]) AS value,
     LATERAL (SELECT * FROM identifier WHERE hash BETWEEN value AND value + 255 LIMIT $2) AS sharer;

-- name: find_by_role
-- At most $2 rows that have the one role of each hash.
SELECT wanted.hash, dossier FROM unnest($1::bigint[]) AS wanted (hash),
     LATERAL (SELECT dossier FROM identifier
              WHERE hash = ANY (ARRAY(SELECT wanted.hash | others FROM generate_series(0, 63) AS others)) LIMIT $2) AS sharer;

-- name: find_events
SELECT name, dossier FROM event WHERE name = ANY ($2::bigint[]) AND scope_id = $1;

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
