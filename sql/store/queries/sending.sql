-- name: copy_kept_answers
COPY kept_answer (scope_id, raw, transfer_id, {observation_columns}) FROM STDIN;

-- name: take_kept_answers
WITH taken AS (DELETE FROM kept_answer WHERE scope_id = $1 RETURNING *)
SELECT raw, transfer_id, {observation_columns} FROM taken ORDER BY id;

-- name: possible_twins
-- The transfers $2 that may repeat another, each with those others, or with an id that history has barred.
-- One that was accepted before $3, at its only attempt, is left out.
WITH asked AS MATERIALIZED (
    SELECT t.id, id_skeleton(t.business_id) COLLATE "C" AS skeleton, s.likeness
    FROM transfer t JOIN transfer_state s ON s.transfer_id = t.id WHERE t.id = ANY ($2::bigint[]))
SELECT ids, '' FROM (SELECT DISTINCT likeness FROM asked) AS a,
     LATERAL (SELECT array_agg(transfer_id) AS ids FROM transfer_state
              WHERE likeness = a.likeness AND scope_id + 0 = $1
                AND (outcome <> 'accepted' OR attempts > 1 OR coalesce(sent_at >= $3, true))) AS alike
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
-- Each with the total of its batch, which leaves out what ended before $2.
WITH unapproved AS MATERIALIZED (
    SELECT t.id, t.batch_id, t.amount FROM transfer_state s JOIN transfer t ON t.id = s.transfer_id
    WHERE s.scope_id = $1 AND submission IN ('queued', 'unknown') AND outcome IN ('none', 'pending') AND approval = ''),
batch AS MATERIALIZED (
    SELECT b.batch_id, total FROM (SELECT DISTINCT batch_id FROM unapproved WHERE batch_id <> '') AS b,
    LATERAL (SELECT sum(t.amount) FROM transfer t JOIN transfer_state s ON s.transfer_id = t.id
             WHERE t.batch_id = b.batch_id AND t.batch_id <> '' AND t.scope_id + 0 = $1 AND (submission <> 'cancelled' OR approval <> '')
               AND (submission NOT IN ('submitted', 'cancelled') OR coalesce(sent_at, staged_at) >= $2)) AS members (total))
SELECT id, batch_id, amount, coalesce(total, 0) FROM unapproved LEFT JOIN batch USING (batch_id);
