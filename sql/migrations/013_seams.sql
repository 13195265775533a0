-- A rerun always judges afresh. A version that shares an earlier one's lines keeps them, by lines_id.
-- Two clauses that many queries repeated get names.

-- +goose Up
SET LOCAL search_path = payrecon;

DROP TRIGGER append_only ON report;
ALTER TABLE report DROP COLUMN grounds, DROP COLUMN holds_until;
CALL make_append_only('report');

CREATE VIEW standing_batch AS SELECT * FROM batch WHERE NOT EXISTS (SELECT FROM retraction WHERE batch_id = batch.id);

-- The planner inlines it, so it matches the index of account_day.
CREATE FUNCTION account_key(account text) RETURNS text IMMUTABLE PARALLEL SAFE RETURN ltrim(account, '0');
