-- The correcting entries that the core's team has been given, so that none is given as new twice.

-- +goose Up
SET LOCAL search_path = payrecon;

CREATE TABLE correction_export (
    scope_id integer NOT NULL,
    number   integer NOT NULL,
    at       timestamptz NOT NULL,
    PRIMARY KEY (scope_id, number)
);

-- alike counts the item's postings that had this account and amount already.
CREATE TABLE exported_correction (
    scope_id     integer NOT NULL,
    export       integer NOT NULL,
    id           text NOT NULL,
    exception_id text NOT NULL,
    account      text NOT NULL,
    amount       bigint NOT NULL,
    reference    text NOT NULL,
    alike        integer NOT NULL,
    PRIMARY KEY (scope_id, export, id)
);

-- An export of which no byte left. Its entries count as never exported.
CREATE TABLE undelivered_export (
    scope_id integer NOT NULL,
    number   integer NOT NULL,
    PRIMARY KEY (scope_id, number)
);

CALL make_append_only('correction_export');
CALL make_append_only('exported_correction');
CALL make_append_only('undelivered_export');
