-- A rerun always judges afresh. A version that shares an earlier one's lines keeps them, by lines_id.

-- +goose Up
SET LOCAL search_path = payrecon;

DROP TRIGGER append_only ON report;
ALTER TABLE report DROP COLUMN grounds, DROP COLUMN holds_until;
CALL make_append_only('report');
