-- name: report_marks
SELECT first_day, last_day, dossiers, merged, routine, match_version, amounts FROM mark
WHERE scope_id = $1 AND ($4 OR NOT judged OR last_day >= $2 AND first_day <= $3) ORDER BY id DESC;

-- name: finding_dossiers
SELECT dossier FROM finding WHERE scope_id = $1;
