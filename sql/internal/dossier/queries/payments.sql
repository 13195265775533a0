-- name: unlist_payments
DELETE FROM payment WHERE id = ANY ($2::bigint[]) AND scope_id + 0 = $1;

-- name: payment_columns
at, amount, likeness, outcome, rail, inbound, requested, words, numbers

-- name: copy_payments
COPY payment (id, {payment_columns}, scope_id) FROM STDIN;

-- name: relist_payments
INSERT INTO payment AS p (id, {payment_columns}, scope_id)
SELECT *, $11 FROM unnest($1::bigint[], $2::timestamptz[], $3::bigint[], $4::bigint[], $5::payment_outcome[], $6::payment_rail[],
                          $7::boolean[], $8::boolean[], $9::text[], $10::text[])
ON CONFLICT (id, scope_id) DO UPDATE SET ({payment_columns}) = ({excluded.payment_columns}) WHERE p IS DISTINCT FROM excluded;

-- name: business_ids_alike
SELECT business_id FROM transfer WHERE id_skeleton(business_id) COLLATE "C" = id_skeleton($2) AND scope_id + 0 = $1;

-- name: dossiers_of_posting_id
SELECT dossier FROM posting
WHERE posting_key(posting_id) COLLATE "C" = posting_key($2) AND posting_id <> '' AND scope_id + 0 = $1 AND withdrawn_by IS NULL
ORDER BY id DESC LIMIT $3;

-- name: batch_spellings
WITH exact AS (SELECT batch_id FROM transfer WHERE batch_id = $2 AND batch_id <> '' AND scope_id + 0 = $1 LIMIT 1)
SELECT * FROM exact
UNION
SELECT batch_id FROM transfer WHERE NOT EXISTS (SELECT FROM exact) AND lower(batch_id) = lower($2) AND batch_id <> '' AND scope_id + 0 = $1
ORDER BY 1;
