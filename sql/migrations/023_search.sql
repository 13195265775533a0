-- A row for each payment, in either direction, by which people find it.

-- +goose Up
SET LOCAL search_path = payrecon;

CREATE TYPE payment_outcome AS ENUM ('accepted', 'conflict', 'failed', 'none', 'pending', 'rejected');
CREATE TYPE payment_rail AS ENUM ('', 'RTP', 'FedNow');

-- Derived. A payment goes by its transfer or, if it was not requested here, by one of its events.
CREATE TABLE payment (
    id        bigint NOT NULL,
    at        timestamptz NOT NULL,
    amount    bigint NOT NULL,
    scope_id  integer NOT NULL,
    outcome   payment_outcome NOT NULL,
    rail      payment_rail NOT NULL,
    inbound   boolean NOT NULL,
    requested boolean NOT NULL,
    terms     tsvector NOT NULL -- its parties' names and accounts
);

-- Transfers can be listed at once. The first write derives the rest, as it does after any change of rules.
INSERT INTO payment
SELECT t.id, coalesce(s.sent_at, t.staged_at), t.amount, t.scope_id, s.outcome::payment_outcome, '', false, true, ''
FROM transfer t JOIN transfer_state s ON s.transfer_id = t.id ORDER BY t.id;
UPDATE setpoint SET value = 'before search' WHERE name = 'reading_version';
DROP TABLE inbound_payment;

ALTER TABLE payment ADD PRIMARY KEY (id, scope_id);
CREATE INDEX ON payment (scope_id, at, id);
CREATE INDEX ON payment (amount);
CREATE INDEX ON payment (inbound, outcome, rail);
CREATE INDEX ON payment USING gin (terms);

CREATE INDEX ON transfer (lower(batch_id)) WHERE batch_id <> '';

-- The core's own id without a clearing account's tag, cut to what an index can hold.
CREATE FUNCTION posting_key(posting_id text) RETURNS text IMMUTABLE PARALLEL SAFE
RETURN left(lower(split_part(posting_id, ' [clearing ', 1)), 100);
CREATE INDEX ON posting ((posting_key(posting_id)) COLLATE "C", id) WHERE posting_id <> '';
