-- name: unlist_payments
DELETE FROM payment WHERE id = ANY ($2::bigint[]) AND scope_id + 0 = $1;

-- name: copy_payments
COPY payment (scope_id, id, at, amount, outcome, rail, inbound, requested, terms) FROM STDIN;

-- name: relist_payments
INSERT INTO payment AS p (scope_id, id, at, amount, outcome, rail, inbound, requested, terms)
SELECT $1, * FROM unnest($2::bigint[], $3::timestamptz[], $4::bigint[], $5::payment_outcome[], $6::payment_rail[],
                         $7::boolean[], $8::boolean[], $9::tsvector[])
ON CONFLICT (id, scope_id) DO UPDATE
SET (at, amount, outcome, rail, inbound, terms) = (excluded.at, excluded.amount, excluded.outcome, excluded.rail, excluded.inbound, excluded.terms)
WHERE p IS DISTINCT FROM excluded;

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
