-- name: stray_credits
SELECT posting_id FROM stray_credit WHERE scope_id = $1;

-- name: forget_stray_credits
DELETE FROM stray_credit WHERE scope_id = $1 AND posting_id = ANY ($2::bigint[]);

-- name: possible_returns
WITH sought (amount, first_day, last_day) AS (SELECT * FROM unnest($2::bigint[], $3::date[], $4::date[]))
SELECT ARRAY[dossier] FROM finding f JOIN sought s USING (amount)
WHERE f.scope_id = $1 AND f.date BETWEEN s.first_day AND s.last_day
UNION ALL
SELECT dossiers FROM mark m
WHERE scope_id = $1 AND NOT judged AND routine = '' AND EXISTS (SELECT FROM sought s WHERE s.first_day <= m.last_day AND m.first_day <= s.last_day);
