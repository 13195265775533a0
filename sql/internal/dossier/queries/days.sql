-- name: day_claims
-- The last column is whether a payment needs an account of a fetched day that no standing fetch holds.
SELECT c.day, b.number, b.id, coalesce(r.id, 0), b.loaded_at, c.closed, f.batch_id IS NOT NULL, b.side = 'settlement',
       f.batch_id IS NOT NULL AND EXISTS (
           SELECT FROM (SELECT 0::bigint UNION ALL
                        SELECT batch_id FROM core_fetch JOIN retraction USING (batch_id) WHERE scope_id = $1 AND day = c.day) AS void (id),
                LATERAL (SELECT FROM account_day
                         WHERE scope_id = $1 AND day = c.day AND needed AND coalesce(batch_id, 0) = void.id LIMIT 1) AS lacking)
FROM coverage c JOIN batch b ON b.id = c.batch_id LEFT JOIN core_fetch f ON f.batch_id = b.id LEFT JOIN retraction r ON r.batch_id = b.id
WHERE c.scope_id = $1 AND ($2::date IS NULL OR c.day = $2);

-- name: add_news
INSERT INTO news (scope_id, kind, day, write)
SELECT $1, kind, day, (SELECT nextval('fact_id')) FROM unnest($2::text[], $3::date[]) AS n (kind, day)
ON CONFLICT (scope_id, day, kind) DO UPDATE SET write = excluded.write;
