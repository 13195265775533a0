-- name: report_marks
SELECT first_day, last_day, dossiers, merged, routine, match_version, amounts FROM mark
WHERE scope_id = $1 AND ($4 OR NOT judged OR last_day >= $2 AND first_day <= $3) ORDER BY id DESC;

-- name: finding_dossiers
SELECT dossier FROM finding WHERE scope_id = $1;

-- name: marks_of_summary_days
-- The marks that reach the days $3 to $4, and those from $2 on that may have replaced them.
SELECT first_day, last_day, dossiers, merged, routine, match_version, amounts FROM mark
WHERE scope_id = $1 AND last_day >= $2 AND first_day <= $4
  AND id + 0 >= (SELECT min(id + 0) FROM mark WHERE scope_id = $1 AND last_day >= $3 AND first_day <= $4)
ORDER BY id + 0 DESC;

-- name: days_to_sum
SELECT first_day, last_day FROM mark WHERE scope_id = $1 AND ($2 OR NOT judged)
UNION SELECT date, date FROM finding WHERE scope_id = $1 AND dossier = 0;
