-- A row for each payment, in either direction, by which people find it.

-- +goose Up
SET LOCAL search_path = payrecon;

CREATE TYPE payment_outcome AS ENUM ('accepted', 'conflict', 'failed', 'none', 'pending', 'rejected');
CREATE TYPE payment_rail AS ENUM ('', 'RTP', 'FedNow');

-- Derived. A payment goes by its transfer or, if it was not requested here, by one of its events. A row has
-- many indexes, so the outcome and rail of a transfer, which change, are left to transfer_state.
CREATE TABLE payment (
    id        bigint NOT NULL,
    at        timestamptz NOT NULL,
    amount    bigint NOT NULL,
    likeness  bigint, -- a hash of what a transfer pays
    scope_id  integer NOT NULL,
    outcome   payment_outcome,
    rail      payment_rail,
    inbound   boolean NOT NULL,
    requested boolean NOT NULL,
    -- Its parties' names and accounts, between spaces. Numbers seldom repeat, which would make the index slow
    -- and large, so words has four digits of each.
    words     text NOT NULL,
    numbers   text NOT NULL,
    PRIMARY KEY (id, scope_id)
);
CREATE INDEX ON payment (scope_id, at, id);
CREATE INDEX ON payment (amount, likeness);
CREATE INDEX ON payment (inbound, outcome, rail);
CREATE INDEX ON payment USING gin ((words::tsvector));

CREATE INDEX ON transfer (lower(batch_id)) WHERE batch_id <> '';

-- The core's own id without a clearing account's tag, cut to what an index can hold.
CREATE FUNCTION posting_key(posting_id text) RETURNS text IMMUTABLE PARALLEL SAFE
RETURN left(lower(split_part(posting_id, ' [clearing ', 1)), 100);
CREATE INDEX ON posting ((posting_key(posting_id)) COLLATE "C", id) WHERE posting_id <> '';
