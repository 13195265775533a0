-- What serve works from: its place in the schedule, and pushed events that wait to be applied.

-- +goose Up
SET LOCAL search_path = payrecon;

-- The latest slot of each schedule entry. A slot is a time on the institution's wall clock, which
-- may name no instant, or two.
CREATE TABLE slot (
    scope_id   integer NOT NULL REFERENCES scope,
    entry      text NOT NULL,
    wall_clock timestamp NOT NULL,
    claimed_at timestamptz NOT NULL,
    pending    text[] NOT NULL, -- the stages that it still owes
    failures   integer NOT NULL DEFAULT 0,
    retry_at   timestamptz,
    PRIMARY KEY (scope_id, entry)
);

-- A push that was acknowledged, or a page that was pulled.
-- Its row goes in the transaction that stores its events as a batch.
CREATE TABLE delivery (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    scope_id    integer NOT NULL REFERENCES scope,
    received_at timestamptz NOT NULL,
    name        text NOT NULL,
    problem     text NOT NULL,
    gzip        bytea NOT NULL
);
ALTER TABLE delivery ALTER gzip SET STORAGE EXTERNAL;

-- An unreadable batch that a retry has read whole, or a person has dismissed. The audit log says which.
CREATE TABLE closed_batch (batch_id bigint PRIMARY KEY REFERENCES batch);
CALL make_append_only('closed_batch');

CREATE INDEX ON batch (scope_id) WHERE problem <> '';
CREATE VIEW unreadable_batch AS
SELECT id, scope_id, name, loaded_at, first_day, problem FROM batch
WHERE problem <> '' AND NOT EXISTS (SELECT FROM closed_batch WHERE batch_id = id);

-- A scheduled stage that found nothing to do. Of several alike in a row, only the latest is kept.
ALTER TABLE run ADD idle boolean NOT NULL DEFAULT false;

CREATE INDEX ON report (scope_id, version) WHERE nightly;
