-- The record of what payrecon did: its runs and its reports, and what people did.

-- +goose Up
SET LOCAL search_path = payrecon;

-- One stage of one run.
CREATE TABLE run (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    scope_id   integer NOT NULL REFERENCES scope,
    run_id     text NOT NULL,
    stage      text NOT NULL,
    result     text NOT NULL CHECK (result IN ('running', 'succeeded', 'failed', 'skipped', 'interrupted')),
    started_at timestamptz NOT NULL,
    ended_at   timestamptz,
    counts     jsonb NOT NULL DEFAULT '{}',
    message    text NOT NULL DEFAULT ''
);
CREATE INDEX ON run (scope_id, id);
CREATE INDEX ON run (scope_id, stage, id);
CREATE INDEX ON run (scope_id, stage, result, started_at);

CREATE TABLE report (
    id        bigint PRIMARY KEY,
    scope_id  integer NOT NULL REFERENCES scope,
    version   integer NOT NULL,
    first_day date NOT NULL,
    last_day  date NOT NULL,
    issued_at timestamptz NOT NULL,
    body      json NOT NULL, -- everything but the lines
    -- The file that was issued. Its bytes are in raw_part.
    format    text NOT NULL,
    sha256    text NOT NULL,
    UNIQUE (scope_id, version)
);
CALL make_append_only('report');

CREATE TABLE report_line (
    report_id bigint NOT NULL,
    amount    bigint NOT NULL,
    rank      integer NOT NULL,
    date      date NOT NULL,
    section   text NOT NULL,
    id        text COLLATE "C" NOT NULL,
    body      text NOT NULL -- JSON
);
CREATE INDEX ON report_line (report_id, section);
CALL make_append_only('report_line');

-- The open items that a line might be paired with: how many, and the first.
CREATE TABLE report_suggestion (
    report_id  bigint NOT NULL,
    id         text COLLATE "C" NOT NULL,
    candidates bigint NOT NULL,
    label      text NOT NULL,
    PRIMARY KEY (report_id, id)
);
CALL make_append_only('report_suggestion');

-- Everything that a person did.
CREATE TABLE audit (
    id       bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    scope_id integer NOT NULL REFERENCES scope,
    at       timestamptz NOT NULL,
    actor    text NOT NULL,
    action   text NOT NULL,
    subject  text NOT NULL,
    reason   text NOT NULL,
    -- Whether any report has listed it, and whether a nightly one has.
    listed         boolean NOT NULL DEFAULT false,
    listed_nightly boolean NOT NULL DEFAULT false
);
CREATE INDEX ON audit (scope_id) WHERE NOT listed_nightly;
CALL make_append_only('audit', '{listed, listed_nightly}');
