-- Postings are judged by their net, which gives some findings other types and fingerprints.

-- +goose Up
SET LOCAL search_path = payrecon;

-- The explanations that were approved under the earlier rules. One that was in force has the
-- number of the last write that is known to have left it so.
CREATE TABLE inherited_explanation (
    decision_id      bigint PRIMARY KEY,
    in_force_through bigint
);
INSERT INTO inherited_explanation
SELECT d.id, CASE WHEN e.id IS NOT NULL THEN greatest(approval.id, (SELECT max(known_through) FROM report WHERE scope_id = d.scope_id)) END
FROM decision d
JOIN LATERAL (SELECT max(id) AS id FROM decision WHERE dossier = d.dossier AND item = d.item AND kind = 'approve' AND id > d.id) AS approval
  ON approval.id IS NOT NULL
LEFT JOIN exception e ON (e.scope_id, e.item, e.status, e.fingerprint) = (d.scope_id, d.item, 'explained', replace(d.fingerprint::text, '-', ''))
WHERE d.kind = 'explain';
CALL make_append_only('inherited_explanation');
