-- Only a day that the core has closed can be whole.

-- +goose Up
SET LOCAL search_path = payrecon;

-- Whether the day was known to be closed when it was loaded. Older rows may claim one that was not even over.
ALTER TABLE coverage ADD COLUMN closed boolean NOT NULL DEFAULT false;
CALL make_append_only('coverage');
