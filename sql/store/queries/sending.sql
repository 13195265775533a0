-- name: copy_kept_answers
COPY kept_answer (scope_id, raw, transfer_id, {observation_columns}) FROM STDIN;

-- name: take_kept_answers
WITH taken AS (DELETE FROM kept_answer WHERE scope_id = $1 RETURNING *)
SELECT raw, transfer_id, {observation_columns} FROM taken ORDER BY id;

-- name: possible_twins
-- The transfers $2 that may repeat another, each with those others, or with an id that history has barred.
-- One that was accepted before $3, at its only attempt, is left out.
WITH asked AS MATERIALIZED (
    SELECT t.id, id_skeleton(t.business_id) COLLATE "C" AS skeleton, p.amount, p.likeness
    FROM transfer t, LATERAL (SELECT amount, likeness FROM payment WHERE id = t.id AND scope_id + 0 = $1 OFFSET 0) AS p WHERE t.id = ANY ($2::bigint[]))
SELECT ids, '' FROM (SELECT DISTINCT amount, likeness FROM asked) AS a,
     LATERAL (SELECT array_agg(id) AS ids FROM payment p
              WHERE amount = a.amount AND likeness = a.likeness AND scope_id + 0 = $1
                AND (SELECT repeatable AND (outcome <> 'accepted' OR attempts > 1 OR coalesce(sent_at >= $3, true))
                     FROM transfer_state WHERE transfer_id = p.id)) AS alike
WHERE cardinality(ids) > 1
UNION ALL
SELECT ids, barred FROM (SELECT DISTINCT skeleton FROM asked) AS a,
     LATERAL (SELECT array_agg(id) AS ids FROM transfer WHERE id_skeleton(business_id) COLLATE "C" = a.skeleton AND scope_id + 0 = $1) AS alike,
     LATERAL (SELECT '' WHERE cardinality(ids) > 1
              UNION ALL SELECT business_id FROM barred_id WHERE id_skeleton(business_id) COLLATE "C" = a.skeleton AND scope_id + 0 = $1) AS b (barred);

-- name: lock_staged
-- One statement sees a batch whole or not at all. A row that another transaction has locked waits with its batch.
WITH fresh AS NOT MATERIALIZED (
    SELECT id, btrim(batch_id) AS batch FROM transfer_staging WHERE institution = $1 AND environment = $2 AND state = 'new'),
locked AS MATERIALIZED (
    SELECT id, btrim(batch_id) AS batch FROM transfer_staging WHERE institution = $1 AND environment = $2 AND state = 'new' FOR UPDATE SKIP LOCKED),
busy AS MATERIALIZED (SELECT DISTINCT batch FROM (TABLE fresh EXCEPT TABLE locked) AS passed WHERE batch <> '')
SELECT id FROM locked WHERE coalesce(batch, '') <> ALL (ARRAY(TABLE busy)) ORDER BY id;

-- name: staged_rows
-- The times are clamped because PostgreSQL can hold some, such as infinity, that Go cannot.
SELECT id, coalesce(business_id, ''), coalesce(amount::text, ''), coalesce(fee::text, ''), coalesce(debtor_name, ''), coalesce(debtor_account, ''),
       coalesce(debtor_account_type, ''), coalesce(creditor_name, ''), coalesce(creditor_account, ''), coalesce(creditor_routing, ''),
       coalesce(originator_type, ''), coalesce(notes, ''), coalesce(batch_id, ''),
       CASE WHEN not_before IS NOT NULL THEN greatest(least(not_before, '2200-01-01Z'), '1970-01-02Z') END, greatest(least(staged_at, $2), '2000-01-02Z'),
       coalesce(staged_by || ' (database role)', '')
FROM transfer_staging WHERE id = ANY ($1::bigint[]) ORDER BY id;

-- name: unapproved_transfers
SELECT t.id, t.batch_id, t.amount FROM transfer_state s, LATERAL (SELECT * FROM transfer WHERE id = s.transfer_id OFFSET 0) AS t
WHERE s.scope_id = $1 AND submission IN ('queued', 'unknown') AND outcome IN ('none', 'pending') AND approval = '';

-- name: batch_totals
-- It leaves out what ended before $3. Each OFFSET keeps a step on its index, whatever the statistics say.
SELECT b.name, sum(t.amount) FROM unnest($2::text[]) AS b (name),
     LATERAL (SELECT id, amount, staged_at FROM transfer WHERE batch_id = b.name AND batch_id <> '' AND scope_id + 0 = $1 OFFSET 0) AS t,
     LATERAL (SELECT submission, approval, sent_at FROM transfer_state WHERE transfer_id = t.id OFFSET 0) AS s
WHERE (submission <> 'cancelled' OR approval <> '') AND (submission NOT IN ('submitted', 'cancelled') OR coalesce(sent_at, staged_at) >= $3)
GROUP BY 1;
