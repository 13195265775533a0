-- name: claims_of_day
SELECT c.day, c.closed, b.loaded_at, f.batch_id IS NOT NULL
FROM coverage c JOIN batch b ON b.id = c.batch_id LEFT JOIN core_fetch f ON f.batch_id = c.batch_id
WHERE c.scope_id = $1 AND c.day = $2 AND c.batch_id NOT IN (SELECT batch_id FROM retraction);

-- name: dossiers_marked_since
SELECT dossiers FROM mark WHERE scope_id = $1 AND id > $2 AND last_day >= $3;

-- name: need_account_days
INSERT INTO account_day AS a (scope_id, day, account, type, needed)
SELECT $1, day, max(account), type, true FROM unnest($2::date[], $3::text[], $4::text[]) AS n (day, account, type)
GROUP BY day, ltrim(account, '0'), type
ON CONFLICT (scope_id, day, ltrim(account, '0'), type) DO UPDATE SET needed = true WHERE NOT a.needed;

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
GROUP BY ltrim(account, '0'), type
ON CONFLICT (scope_id, day, ltrim(account, '0'), type) DO UPDATE SET needed = true WHERE NOT a.needed;

-- name: accounts_to_search
SELECT max(account), bool_or(listed),
       coalesce(string_agg(type, ',' ORDER BY type) FILTER (WHERE wanted AND NOT held), ''),
       coalesce(string_agg(type, ',') FILTER (WHERE held), '')
FROM (SELECT max(account) AS account, type, bool_or(needed OR listed) AS wanted, bool_or(held) AS held, bool_or(listed) AS listed
      FROM (SELECT account, type, needed, batch_id IS NOT NULL AND batch_id NOT IN (SELECT batch_id FROM retraction) AS held, false AS listed
            FROM account_day WHERE scope_id = $1 AND day = $2
            UNION ALL
            SELECT account, type, false, false, true FROM unnest($3::text[]) AS account, unnest($4::text[]) AS type) AS known
      GROUP BY ltrim(account, '0'), type) AS by_type
GROUP BY ltrim(account, '0') HAVING bool_or(wanted AND NOT held) ORDER BY 1;

-- name: add_fetch
INSERT INTO core_fetch (scope_id, batch_id, day) VALUES ($1, $2, $3);

-- name: hold_account_days
INSERT INTO account_day (scope_id, batch_id, day, account, type, needed)
SELECT $1, $2, $3, account, type, false FROM unnest($4::text[], $5::text[]) AS searched (account, type)
ON CONFLICT (scope_id, day, ltrim(account, '0'), type) DO UPDATE SET batch_id = excluded.batch_id;

-- name: doubled_day
-- A day on which this batch adds a posting, and passes over one like it that came the other way:
-- by file if this is a fetch, or by fetch if it is a file.
SELECT min(post_date) FROM (
    SELECT post_date FROM posting p
    WHERE scope_id = $1 AND withdrawn_by IS NULL AND post_date = ANY (ARRAY(
        SELECT day FROM core_fetch WHERE scope_id = $1 AND day BETWEEN $3 AND $4 AND batch_id NOT IN (SELECT batch_id FROM retraction)))
    GROUP BY post_date, ltrim(account, '0'), amount
    HAVING bool_or(batch_id = $2) AND bool_or(
        (batch_id IN (SELECT batch_id FROM core_fetch)) <> ($2 IN (SELECT batch_id FROM core_fetch))
        AND NOT EXISTS (SELECT FROM posting_copy c WHERE c.posting_id = p.id AND c.batch_id = $2 OFFSET 0))) AS doubled;

-- name: day_doubled_by_file
-- The first of the days $3 on which most of what batch $2 adds, and at least $4 postings, pair off
-- by account and amount with postings that it passes over. With it, the imports that cover that day,
-- or else those that reach it.
WITH reaching AS (
    SELECT day, b.id FROM unnest($3::date[]) AS day JOIN batch b ON day BETWEEN first_day AND last_day
    WHERE scope_id = $1 AND kind = 'ledger' AND b.id NOT IN (SELECT batch_id FROM retraction))
SELECT post_date, coalesce((SELECT array_agg(batch_id ORDER BY batch_id) FROM coverage
                            WHERE scope_id = $1 AND day = post_date AND batch_id NOT IN (SELECT batch_id FROM retraction)),
                           ARRAY(SELECT id FROM reaching WHERE day = post_date ORDER BY 1))
FROM (SELECT post_date, count(*) FILTER (WHERE batch_id = $2) AS added,
             count(*) FILTER (WHERE batch_id <> $2
                 AND NOT EXISTS (SELECT FROM posting_copy c WHERE c.posting_id = p.id AND c.batch_id = $2 OFFSET 0)) AS passed_over
      FROM posting p WHERE scope_id = $1 AND withdrawn_by IS NULL AND post_date = ANY (ARRAY(SELECT DISTINCT day FROM reaching))
      GROUP BY post_date, ltrim(account, '0'), amount) AS alike
GROUP BY post_date HAVING sum(least(added, passed_over)) >= $4 AND 2 * sum(least(added, passed_over)) > sum(added)
ORDER BY post_date LIMIT 1;

-- name: postings_alike
-- What batch $2 adds on the days $3 and what it passes over, where the two meet in day, account and
-- amount. In each such group, the added come last.
SELECT post_date, account, amount, receipt_id, reference, description, posting_id, digest, added, place = 1
FROM (SELECT p.*, batch_id = $2 AS added, row_number() OVER alike AS place,
             bool_or(batch_id = $2) OVER alike AND bool_or(batch_id <> $2) OVER alike AS meet
      FROM posting p
      WHERE scope_id = $1 AND withdrawn_by IS NULL AND post_date = ANY (ARRAY(
              SELECT DISTINCT day FROM unnest($3::date[]) AS day JOIN batch b ON day BETWEEN first_day AND last_day
              WHERE b.scope_id = $1 AND kind = 'ledger' AND b.id <> $2 AND b.id NOT IN (SELECT batch_id FROM retraction)))
        AND (batch_id = $2 OR NOT EXISTS (SELECT FROM posting_copy c WHERE c.posting_id = p.id AND c.batch_id = $2 OFFSET 0))
      WINDOW alike AS (PARTITION BY post_date, ltrim(account, '0'), amount ORDER BY batch_id = $2, id
                       ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING)) AS grouped
WHERE meet ORDER BY post_date, ltrim(account, '0'), amount, place;
