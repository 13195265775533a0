-- Messages for other systems and for people, written in the transaction that causes them.

-- +goose Up
SET LOCAL search_path = payrecon;

CREATE TABLE outbox (
    -- Derived from what the message tells, so that it is the same after a restore.
    id            uuid NOT NULL,
    -- Orders the messages of one subject, which are all written under one lock.
    seq           bigint GENERATED ALWAYS AS IDENTITY,
    at            timestamptz NOT NULL,
    queued_at     timestamptz NOT NULL DEFAULT now(),
    next_try_at   timestamptz NOT NULL DEFAULT 'epoch',
    failing_since timestamptz,
    delivered_at  timestamptz,
    scope_id      integer NOT NULL,
    tries         integer NOT NULL DEFAULT 0,
    channel       text NOT NULL CHECK (channel IN ('webhook', 'email')),
    state         text NOT NULL DEFAULT 'waiting' CHECK (state IN ('waiting', 'delivered', 'dead')),
    subject       text COLLATE "C" NOT NULL,
    type          text NOT NULL,
    data          text NOT NULL, -- JSON
    problem       text NOT NULL DEFAULT '',
    PRIMARY KEY (id, channel)
);
CREATE INDEX ON outbox (scope_id, channel, next_try_at, seq) WHERE state = 'waiting';
CREATE INDEX ON outbox (scope_id, channel, queued_at) WHERE state <> 'delivered';
CREATE INDEX ON outbox (subject, seq) WHERE state <> 'delivered';
CREATE INDEX ON outbox (scope_id, delivered_at) WHERE state = 'delivered';

-- The channels that notify has used. Their messages are kept until they are delivered, whatever
-- the settings of a later command lack.
CREATE TABLE outbox_channel (
    scope_id   integer NOT NULL REFERENCES scope,
    channel    text NOT NULL,
    -- Until when the receiver has asked to be left alone.
    rest_until timestamptz NOT NULL DEFAULT 'epoch',
    PRIMARY KEY (scope_id, channel)
);

-- What has been told of the transfer, in order. It outlives the messages.
ALTER TABLE transfer_state ADD told text NOT NULL DEFAULT '';
