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
    nightly   boolean NOT NULL,
    body      json NOT NULL, -- everything but the lines
    -- Covers the body and the lines, from which its other formats are made.
    record_sha256 text NOT NULL,
    -- The newest mark that it saw, and the report beside which its exceptions are new or older.
    known_through bigint NOT NULL,
    since_id      bigint NOT NULL,
    -- A rerun on the same grounds, before a grace period ends, shares the lines of the version before it.
    lines_id      bigint NOT NULL,
    grounds       bytea NOT NULL,
    holds_until   timestamptz,
    -- The file that was issued. Its bytes are in raw_part.
    format    text NOT NULL,
    sha256    text NOT NULL,
    UNIQUE (scope_id, version)
);
CREATE INDEX ON report (scope_id, last_day);
CALL make_append_only('report');

-- The preparer's signature is the first, and the reviewer's the second.
CREATE TABLE signature (
    report_id bigint NOT NULL REFERENCES report,
    place     integer NOT NULL CHECK (place IN (1, 2)),
    actor     text NOT NULL,
    at        timestamptz NOT NULL,
    PRIMARY KEY (report_id, place),
    UNIQUE (report_id, actor)
);
CALL make_append_only('signature');

CREATE TABLE report_line (
    report_id bigint NOT NULL,
    amount    bigint NOT NULL,
    rank      bigint NOT NULL,
    date      date NOT NULL,
    section   text NOT NULL,
    id        text COLLATE "C" NOT NULL,
    fingerprint text NOT NULL,
    change    text NOT NULL DEFAULT '',
    body      text NOT NULL -- JSON
);
CREATE INDEX ON report_line (report_id, section, id);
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

-- Every exception that there has been, as it was last judged.
CREATE TABLE exception (
    scope_id    integer NOT NULL,
    id          text COLLATE "C" NOT NULL,
    item        text NOT NULL,
    anchor      bigint NOT NULL,
    dossier     bigint NOT NULL,
    status      text NOT NULL CHECK (status IN ('open', 'explained', 'cleared')),
    type        text NOT NULL,
    date        date NOT NULL,
    amount      bigint NOT NULL,
    at_risk     bigint NOT NULL,
    owner       text NOT NULL,
    proposer    text NOT NULL, -- of what awaits a second person
    fingerprint text NOT NULL,
    basis       text NOT NULL,
    reason      text NOT NULL,
    line        text NOT NULL, -- JSON
    first_seen  timestamptz NOT NULL,
    ended_at    timestamptz,
    PRIMARY KEY (scope_id, id)
);
CREATE INDEX ON exception (scope_id, status, date);

-- When each was first seen, changed, ended and came back.
CREATE TABLE exception_change (
    id           bigint GENERATED ALWAYS AS IDENTITY,
    scope_id     integer NOT NULL,
    exception_id text COLLATE "C" NOT NULL,
    at           timestamptz NOT NULL,
    kind         text NOT NULL,
    text         text NOT NULL
);
CREATE INDEX ON exception_change (exception_id);
CALL make_append_only('exception_change');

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
