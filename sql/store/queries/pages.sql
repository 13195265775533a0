-- name: add_access
INSERT INTO audit (scope_id, at, actor, action, subject, reason, listed, listed_nightly) VALUES ($1, $2, $3, $4, $5, $6, true, true);

-- name: open_exceptions_by_day
SELECT least(greatest(date, $2::date - 1), $3::date), count(*), sum(at_risk)
FROM exception WHERE scope_id = $1 AND status = 'open' GROUP BY 1;

-- name: half_signed_reports
SELECT version FROM report r
WHERE scope_id = $1 AND (SELECT count(*) FROM signature WHERE report_id = r.id) = 1 ORDER BY version DESC;

-- name: page_of_runs
SELECT id, run_id, stage, result, started_at, ended_at, counts, message FROM run
WHERE scope_id = $1 AND ($2::bigint = 0 OR id < $2) AND (NOT $3 OR result IN ('failed', 'interrupted'))
ORDER BY id DESC LIMIT $4;
