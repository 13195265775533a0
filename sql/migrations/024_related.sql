-- A payment's page finds the turned-away requests and the network's entries that bear its ids.
-- The indexes are hashes, because neither text has a limit of length.

-- +goose Up
SET LOCAL search_path = payrecon;

CREATE INDEX ON rejection USING hash (business_id);
CREATE INDEX ON crosscheck USING hash (lower(reference)) WHERE kind IN ('lone_entry', 'balance_differs');
