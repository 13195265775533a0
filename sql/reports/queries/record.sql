-- name: newest_write
SELECT greatest(0, (SELECT max(id) FROM mark WHERE scope_id = $1), (SELECT max(write) FROM news WHERE scope_id = $1));

-- name: news_since
SELECT kind, day FROM news WHERE scope_id = $1 AND day BETWEEN $2 AND $3 AND write > $4;

-- name: earlier_reports
-- The last version of this range, the last report to end before it does, and the last to give the
-- day before it. Finance reads the nightly ones, so a rerun does not stand in for one of those.
(SELECT 'revised', id, known_through, lines_id, body FROM report
 WHERE scope_id = $1 AND last_day = $3 AND first_day = $2 ORDER BY version DESC LIMIT 1)
UNION ALL
(SELECT 'since', id, known_through, lines_id, body FROM report
 WHERE scope_id = $1 AND last_day < $3 ORDER BY last_day DESC, nightly DESC, version DESC LIMIT 1)
UNION ALL
(SELECT 'prior', id, known_through, lines_id, body FROM report
 WHERE scope_id = $1 AND last_day >= $2::date - 1 AND first_day < $2 ORDER BY nightly DESC, version DESC LIMIT 1);

-- name: first_reported_day
SELECT min(first_day) FROM report WHERE scope_id = $1;

-- name: late_dossiers
-- An explanation can lapse without a fact, when a grace period ends or the ledger comes in.
SELECT dossiers FROM mark WHERE scope_id = $1 AND id > $2 AND first_day < $3
UNION ALL
SELECT coalesce(array_agg(dossier), '{}') FROM finding f
WHERE scope_id = $1 AND date < $3 AND EXISTS (SELECT FROM decision d WHERE d.dossier = f.dossier);

-- name: stored_reports
SELECT r.id, r.lines_id, r.since_id, r.body, r.nightly, r.format, r.sha256, r.record_sha256,
       coalesce(first.actor, ''), first.at, coalesce(second.actor, ''), second.at, r.known_through
FROM report r
LEFT JOIN signature first ON first.report_id = r.id AND first.place = 1
LEFT JOIN signature second ON second.report_id = r.id AND second.place = 2
WHERE r.scope_id = $1 AND ($2::bigint = 0 OR r.version = $2) AND ($3::bigint = 0 OR r.version < $3)
  AND ($4 = '' OR r.sha256 = $4) AND (r.nightly OR NOT $5)
ORDER BY r.version DESC LIMIT nullif($6::bigint, 0);

-- name: later_versions
SELECT version, first_day, last_day, nightly FROM report WHERE scope_id = $1 AND version > $2 AND first_day = $3;

-- name: add_signature
INSERT INTO signature (report_id, place, actor, at) SELECT $1, count(*) + 1, $2, $3 FROM signature WHERE report_id = $1;

-- name: half_signed_reports
SELECT version FROM report r
WHERE scope_id = $1 AND (SELECT count(*) FROM signature WHERE report_id = r.id) = 1 ORDER BY version DESC;

-- name: last_nightly_report
SELECT body FROM report WHERE scope_id = $1 AND nightly ORDER BY version DESC LIMIT 1;
