-- What the networks' records show of our payments.

-- +goose Up
SET LOCAL search_path = payrecon;

-- The last row for an item and part stands.
CREATE TABLE crosscheck (
    id        bigint PRIMARY KEY,
    dossier   bigint NOT NULL,
    amount    bigint NOT NULL,
    moved     bigint NOT NULL,
    scope_id  integer NOT NULL,
    part      integer NOT NULL,
    day       date NOT NULL,
    item      text COLLATE "C" NOT NULL,
    kind      text NOT NULL,
    rail      text NOT NULL,
    reference text NOT NULL,
    text      text NOT NULL
);
CREATE INDEX ON crosscheck (dossier);
CREATE INDEX ON crosscheck (item);
CREATE INDEX ON crosscheck (scope_id, day);
CALL make_append_only('crosscheck', '{dossier}');

-- Each record that has been set beside our payments. It is derived.
CREATE TABLE checked_day (
    scope_id integer NOT NULL,
    day      date NOT NULL,
    rail     text NOT NULL,
    basis    text NOT NULL,   -- a digest of the imports and the rules
    proven   bigint NOT NULL, -- the kinds of id that tied, as bits
    result   text NOT NULL,   -- JSON
    PRIMARY KEY (scope_id, day, rail)
);

-- The hashes of each routine payment's ids, so that entries tie to it without its facts.
ALTER TABLE mark ADD COLUMN ids bytea NOT NULL DEFAULT '', ALTER ids SET STORAGE EXTERNAL;
