-- History fetched from the core. A file speaks for every account, but a fetch only for those it searched.

-- +goose Up
SET LOCAL search_path = payrecon;

-- The ledger batches that are fetches. Each is of one day.
CREATE TABLE core_fetch (
    batch_id bigint PRIMARY KEY REFERENCES batch,
    scope_id integer NOT NULL REFERENCES scope,
    day      date NOT NULL
);
CREATE INDEX ON core_fetch (scope_id, day);
CALL make_append_only('core_fetch');

-- An account's day that a payment needs, that a fetch holds, or both.
CREATE TABLE account_day (
    scope_id integer NOT NULL,
    day      date NOT NULL,
    account  text NOT NULL,
    type     text NOT NULL,
    needed   boolean NOT NULL,
    batch_id bigint -- the last fetch that searched it
);
CREATE UNIQUE INDEX ON account_day (scope_id, day, ltrim(account, '0'), type);
CREATE INDEX ON account_day (scope_id, day, coalesce(batch_id, 0)) WHERE needed;

-- The payments that a late posting could still put right, with the days on which it was due.
CREATE TABLE unsettled_payment (
    anchor    bigint NOT NULL,
    scope_id  integer NOT NULL,
    account   text NOT NULL,
    type      text NOT NULL,
    first_day date NOT NULL,
    last_day  date NOT NULL,
    PRIMARY KEY (anchor, scope_id, type)
);
CREATE INDEX ON unsettled_payment (scope_id, last_day);
