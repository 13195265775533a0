-- An institution's imports are numbered 1, 2, 3 for the people who read them. The id stays the key.

-- +goose Up
SET LOCAL search_path = payrecon;

-- Nobody names a page of events that could be read, so it has no number.
ALTER TABLE batch ADD COLUMN number bigint;
-- Issued reports, the audit log and scripts name those that are stored already by their ids.
UPDATE batch SET number = id WHERE kind <> 'page' OR problem <> '';
ALTER TABLE batch ADD UNIQUE (scope_id, number), ADD CHECK ((number IS NULL) = (kind = 'page' AND problem = ''));
CALL make_append_only('batch');

CREATE OR REPLACE VIEW standing_batch AS SELECT * FROM batch WHERE NOT EXISTS (SELECT FROM retraction WHERE batch_id = batch.id);

CREATE OR REPLACE VIEW unreadable_batch AS
SELECT id, scope_id, name, loaded_at, first_day, problem, number FROM batch
WHERE problem <> '' AND NOT EXISTS (SELECT FROM closed_batch WHERE batch_id = id);
