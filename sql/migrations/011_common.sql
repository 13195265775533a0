-- +goose Up
SET LOCAL search_path = payrecon;

-- The receipts and words that so many facts share that they have stopped joining dossiers. Each holds
-- from the write numbered since, and up to the one numbered until.
CREATE TABLE common_identifier (
    hash     bigint NOT NULL,
    since    bigint NOT NULL DEFAULT nextval('fact_id'),
    until    bigint,
    scope_id integer NOT NULL REFERENCES scope,
    kind     smallint NOT NULL,
    value    text NOT NULL,
    PRIMARY KEY (scope_id, hash, since)
);
