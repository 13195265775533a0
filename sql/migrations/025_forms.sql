-- What the pages keep for a while, so that nobody's work is lost or done twice.

-- +goose Up
SET LOCAL search_path = payrecon;

-- The answer to a post, a form that awaits a sign-in, or a file that was checked. Its id and the key
-- that seals it both come from a secret that only the browser has.
CREATE TABLE parcel (
    id          bytea PRIMARY KEY,
    scope_id    integer NOT NULL REFERENCES scope,
    expires_at  timestamptz NOT NULL,
    by_stranger boolean NOT NULL,
    -- Until when a process has promised to fill it, by the database's clock. NULL once it is filled.
    promised_until timestamptz
);
CREATE INDEX ON parcel (scope_id, expires_at);

CREATE TABLE parcel_part (
    parcel bytea NOT NULL REFERENCES parcel ON DELETE CASCADE,
    part   integer NOT NULL,
    sealed bytea NOT NULL,
    PRIMARY KEY (parcel, part)
);

-- A rerun that someone began on the pages, so that any process can show it.
CREATE TABLE rerun (
    id        integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    scope_id  integer NOT NULL REFERENCES scope,
    first_day date NOT NULL,
    last_day  date NOT NULL,
    person    text NOT NULL,
    percent   integer NOT NULL DEFAULT 0,
    version   integer NOT NULL DEFAULT 0,
    error     text NOT NULL DEFAULT '',
    -- When its process last gave word, by the database's clock. NULL once it has ended.
    heard_at  timestamptz DEFAULT clock_timestamp()
);
