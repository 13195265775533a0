-- Derived and working tables, and the two that upstream systems use.

-- +goose Up
SET LOCAL search_path = payrecon;

-- No column has a length or a scale, so that nothing is cut or rounded on the way in, and none
-- of the payment's is NOT NULL, so that a faulty row fails no other row's INSERT.
CREATE TABLE transfer_staging (
    id                  bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    institution         text NOT NULL,
    environment         text NOT NULL,
    business_id         text,
    amount              numeric,
    debtor_name         text,
    debtor_account      text,
    debtor_account_type text,
    creditor_name       text,
    creditor_account    text,
    creditor_routing    text,
    originator_type     text,
    notes               text,
    fee                 numeric,
    not_before          timestamptz,
    batch_id            text,
    staged_at           timestamptz NOT NULL DEFAULT now(),
    state               text NOT NULL DEFAULT 'new' CHECK (state IN ('new', 'admitted', 'duplicate', 'invalid', 'conflict')),
    error               text,
    CONSTRAINT payrecon_has_run_for_this_institution_and_environment
        FOREIGN KEY (institution, environment) REFERENCES scope (routing_number, environment)
);
CREATE INDEX ON transfer_staging (institution, environment, id) WHERE state = 'new';
CREATE INDEX ON transfer_staging USING hash (business_id);

-- The fold of each transfer's facts, written in the transaction that stores them.
CREATE TABLE transfer_state (
    transfer_id   bigint PRIMARY KEY,
    scope_id      integer NOT NULL,
    attempts      integer NOT NULL,
    due_since     timestamptz NOT NULL,
    send_after    timestamptz NOT NULL,
    sent_at       timestamptz,
    look_up_until timestamptz,
    submission    text NOT NULL,
    outcome       text NOT NULL,
    funds         text NOT NULL,
    request_id    text NOT NULL,
    track_id      text NOT NULL,
    reason        text NOT NULL,
    waived        text NOT NULL,
    CONSTRAINT state_machine CHECK (CASE
        WHEN submission IN ('queued', 'held', 'refused', 'cancelled') THEN outcome = 'none' AND funds = 'untouched'
        WHEN submission IN ('sending', 'unknown', 'submitted')
            THEN outcome IN ('pending', 'accepted', 'rejected', 'failed', 'conflict')
             AND funds IN ('untouched', 'debited', 'awaiting_return', 'returned')
        ELSE false END),
    CONSTRAINT sending_needs_an_attempt CHECK (submission NOT IN ('sending', 'refused') OR attempts > 0),
    CONSTRAINT doubt_needs_a_send CHECK ((submission, outcome) <> ('unknown', 'pending') OR sent_at IS NOT NULL),
    CONSTRAINT submitted_is_debited CHECK (submission <> 'submitted' OR funds <> 'untouched')
);
CREATE INDEX ON transfer_state (scope_id, submission, transfer_id) WHERE submission IN ('queued', 'held', 'sending', 'unknown');
CREATE INDEX ON transfer_state (scope_id, look_up_until) WHERE look_up_until IS NOT NULL;
CREATE INDEX ON transfer_state (scope_id, sent_at) WHERE attempts > 0;

CREATE VIEW transfer_status AS
SELECT scope.routing_number AS institution, scope.environment, t.business_id,
       nullif(s.request_id, '') AS request_id, nullif(s.track_id, '') AS track_id,
       t.amount * 0.01 AS amount, nullif(t.batch_id, '') AS batch_id,
       s.submission, s.outcome, s.funds, nullif(s.reason, '') AS reason, t.staged_at, s.sent_at
FROM transfer t
JOIN transfer_state s ON s.transfer_id = t.id
JOIN scope ON scope.id = t.scope_id;

-- The events that a scope has read as its own.
CREATE TABLE event_link (
    id       bigint NOT NULL DEFAULT nextval('fact_id'),
    dossier  bigint NOT NULL,
    event_id bigint NOT NULL,
    scope_id integer NOT NULL
);
CREATE INDEX ON event_link (dossier);

-- Those of them that count toward no status, and why.
CREATE TABLE held_event (
    scope_id integer NOT NULL,
    event_id bigint NOT NULL,
    reason   text NOT NULL,
    PRIMARY KEY (scope_id, event_id)
);

-- Events that arrived through another scope, and wait for this one to read them.
CREATE TABLE unread_event (
    scope_id integer NOT NULL,
    event_id bigint NOT NULL,
    PRIMARY KEY (scope_id, event_id)
);

-- Finds the dossiers that own or mention an identifier, by its hash. A row that points at a
-- dossier which has merged into another is harmless, and stays.
CREATE TABLE identifier (
    hash    bigint NOT NULL,
    dossier bigint NOT NULL
);
CREATE INDEX ON identifier (hash);

-- Every write marks the dossiers that it touched, with the days that they bear on. A report reads
-- the marks not yet judged, and those that overlap its range.
CREATE TABLE mark (
    id        bigint NOT NULL DEFAULT nextval('fact_id'),
    scope_id  integer NOT NULL,
    first_day date NOT NULL,
    last_day  date NOT NULL,
    judged    boolean NOT NULL DEFAULT false,
    dossiers  bigint[] NOT NULL,
    merged    bigint[] NOT NULL DEFAULT '{}', -- the dossiers that this write merged into those
    -- Where each dossier is one routine payment: their shape as JSON, under which settings, and their amounts.
    routine       text NOT NULL DEFAULT '',
    match_version text NOT NULL DEFAULT '',
    amounts       bigint[] NOT NULL DEFAULT '{}'
);
CREATE INDEX ON mark (scope_id, id);
CREATE INDEX ON mark (scope_id, last_day);
CREATE INDEX ON mark (scope_id) WHERE NOT judged;

-- The items that the next report must judge again even if no fact comes.
CREATE TABLE finding (
    scope_id integer NOT NULL,
    id       text NOT NULL,
    dossier  bigint NOT NULL,
    anchor   bigint NOT NULL,
    state    text NOT NULL CHECK (state IN ('waiting', 'exception', 'explained')),
    type     text NOT NULL,
    date     date NOT NULL,
    amount   bigint NOT NULL,
    -- An untied posting has the same pair as a payment that lacks one like it.
    pair       uuid,
    is_posting boolean NOT NULL,
    label      text NOT NULL,
    PRIMARY KEY (scope_id, id)
);
CREATE INDEX ON finding (pair) WHERE pair IS NOT NULL;

-- Where each stage stands, such as the EES cursor and the first day of the next nightly report.
CREATE TABLE setpoint (
    scope_id integer NOT NULL REFERENCES scope,
    name     text NOT NULL,
    value    text NOT NULL,
    PRIMARY KEY (scope_id, name)
);

-- The files in the ledger inbox, as they were when last read.
CREATE TABLE inbox_file (
    scope_id    integer NOT NULL REFERENCES scope,
    name        text NOT NULL,
    size        bigint NOT NULL,
    modified_at timestamptz NOT NULL,
    problem     text NOT NULL,
    reread_on   date,
    named_day   date,
    PRIMARY KEY (scope_id, name)
);

-- The ledger imports with postings that their file in the inbox has since lost.
CREATE TABLE outdated_import (
    batch_id bigint PRIMARY KEY REFERENCES batch
);
