-- name: dossiers_marked_since
SELECT dossiers FROM mark WHERE scope_id = $1 AND id > $2 AND last_day >= $3;

-- name: need_account_days
INSERT INTO account_day AS a (scope_id, day, account, type, needed)
SELECT $1, day, max(account), type, true FROM unnest($2::date[], $3::text[], $4::text[]) AS n (day, account, type)
GROUP BY day, account_key(account), type
ON CONFLICT (scope_id, day, account_key(account), type) DO UPDATE SET needed = true WHERE NOT a.needed;

-- name: forget_unsettled
DELETE FROM unsettled_payment WHERE anchor = ANY ($2::bigint[]) AND scope_id = $1;

-- name: copy_unsettled
COPY unsettled_payment (scope_id, anchor, account, type, first_day, last_day) FROM STDIN;

-- name: need_overdue_accounts
-- A posting is not overdue while the ledger lacks a day on which it was due. So an account that
-- the core refuses holds up its own days, and no later ones.
INSERT INTO account_day AS a (scope_id, day, account, type, needed)
SELECT $1, $2::date, max(account), type, true FROM unsettled_payment
WHERE scope_id = $1 AND last_day < $2::date AND last_day >= $2::date - $3::integer
  AND NOT EXISTS (SELECT FROM unnest($4::date[]) AS lacking (day) WHERE lacking.day BETWEEN first_day AND last_day)
GROUP BY account_key(account), type
ON CONFLICT (scope_id, day, account_key(account), type) DO UPDATE SET needed = true WHERE NOT a.needed;

-- name: accounts_to_search
SELECT max(account), bool_or(listed),
       coalesce(string_agg(type, ',' ORDER BY type) FILTER (WHERE wanted AND NOT held), ''),
       coalesce(string_agg(type, ',') FILTER (WHERE held), '')
FROM (SELECT max(account) AS account, type, bool_or(needed OR listed) AS wanted, bool_or(held) AS held, bool_or(listed) AS listed
      FROM (SELECT account, type, needed, EXISTS (SELECT FROM standing_batch WHERE id = batch_id OFFSET 0) AS held, false AS listed
            FROM account_day WHERE scope_id = $1 AND day = $2
            UNION ALL
            SELECT account, type, false, false, true FROM unnest($3::text[]) AS account, unnest($4::text[]) AS type) AS known
      GROUP BY account_key(account), type) AS by_type
GROUP BY account_key(account) HAVING bool_or(wanted AND NOT held) ORDER BY 1;

-- name: add_fetch
INSERT INTO core_fetch (scope_id, batch_id, day) VALUES ($1, $2, $3);

-- name: hold_account_days
INSERT INTO account_day (scope_id, batch_id, day, account, type, needed)
SELECT $1, $2, $3, account, type, false FROM unnest($4::text[], $5::text[]) AS searched (account, type)
ON CONFLICT (scope_id, day, account_key(account), type) DO UPDATE SET batch_id = excluded.batch_id;

-- name: imports_reaching
SELECT number FROM standing_batch WHERE scope_id = $1 AND kind = 'ledger' AND $2::date BETWEEN first_day AND last_day ORDER BY 1;

-- name: postings_alike
-- What batch $2 adds on the days $3 and what it passes over, where the two meet in day, account and
-- amount. In each such group, the added come last.
SELECT {posting_columns}, added, place = 1,
       batch_id IN (SELECT batch_id FROM core_fetch WHERE scope_id = $1),
       post_date IN (SELECT day FROM core_fetch f WHERE scope_id = $1 AND EXISTS (SELECT FROM standing_batch WHERE id = f.batch_id))
FROM (SELECT p.*, batch_id = $2 AS added, row_number() OVER alike AS place,
             bool_or(batch_id = $2) OVER alike AND bool_or(batch_id <> $2) OVER alike AS meet
      FROM posting p
      WHERE scope_id = $1 AND withdrawn_by IS NULL AND post_date = ANY (ARRAY(
              SELECT DISTINCT day FROM unnest($3::date[]) AS day JOIN standing_batch b ON day BETWEEN first_day AND last_day
              WHERE b.scope_id = $1 AND kind = 'ledger' AND b.id <> $2))
        AND (batch_id = $2 OR NOT EXISTS (SELECT FROM posting_copy c WHERE c.posting_id = p.id AND c.batch_id = $2 OFFSET 0))
      WINDOW alike AS (PARTITION BY post_date, account_key(account), amount ORDER BY batch_id = $2, id
                       ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING)) AS grouped
WHERE meet ORDER BY post_date, account_key(account), amount, place;
