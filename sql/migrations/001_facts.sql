-- Facts: what payrecon was told, stored once and never edited. Amounts are cents.
-- The bulk tables have no foreign keys, which would slow a large COPY by more than half.

-- +goose Up
SET LOCAL search_path = payrecon;

-- +goose StatementBegin
CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE EXCEPTION 'payrecon.% is append-only: % is refused', TG_TABLE_NAME, TG_OP;
END $$;
-- +goose StatementEnd

-- Refuses every delete from a table, and every update except of its derived columns. The trigger
-- lists columns, so a migration that adds one calls this again.
-- +goose StatementBegin
CREATE PROCEDURE make_append_only(facts regclass, derived text[] DEFAULT '{}') LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format(
        'CREATE OR REPLACE TRIGGER append_only BEFORE UPDATE OF %s OR DELETE OR TRUNCATE ON %s
         FOR EACH STATEMENT EXECUTE FUNCTION payrecon.refuse_change()',
        (SELECT string_agg(quote_ident(attname), ', ') FROM pg_attribute
         WHERE attrelid = facts AND attnum > 0 AND NOT attisdropped AND attname <> ALL (derived)),
        facts);
END $$;
-- +goose StatementEnd

-- One institution in one environment. inst_id and prod_env say which events it reads.
CREATE TABLE scope (
    id             integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    routing_number text NOT NULL,
    environment    text NOT NULL,
    inst_id        text NOT NULL DEFAULT '',
    prod_env       text NOT NULL DEFAULT '',
    UNIQUE (routing_number, environment)
);

-- Numbers facts, batches, reports and dossiers. A dossier is the facts of one scope that share an
-- identifier, directly or through others. It usually holds one item. When a new fact joins two
-- dossiers they merge, so a fact's dossier is derived and may change. A scope's facts are numbered
-- under its write lock, so within one scope, and only there, a lower number never commits later.
CREATE SEQUENCE fact_id;

-- One imported file, or one page of events.
CREATE TABLE batch (
    id        bigint PRIMARY KEY,
    scope_id  integer NOT NULL REFERENCES scope,
    kind      text NOT NULL CHECK (kind IN ('transfers', 'history', 'events', 'page', 'ledger', 'statement')),
    name      text NOT NULL,
    sha256    text NOT NULL,
    loaded_at timestamptz NOT NULL,
    row_count bigint NOT NULL,
    added     bigint NOT NULL,
    not_ours  bigint NOT NULL,
    other_owner text NOT NULL, -- whose one of those was, if it was another institution's payment
    side      text NOT NULL, -- of a ledger: customer or settlement
    first_day date,
    last_day  date,
    problem   text NOT NULL -- why it could not be read
);
CREATE INDEX ON batch (sha256);
CREATE INDEX ON batch (scope_id, side) WHERE kind = 'ledger';
CREATE INDEX ON batch (scope_id, last_day);
CALL make_append_only('batch');

-- The bytes of a batch or of a report's file: its parts, joined in order, are one gzip stream.
CREATE TABLE raw_part (
    owner_id bigint NOT NULL,
    part     integer NOT NULL,
    gzip     bytea NOT NULL,
    PRIMARY KEY (owner_id, part)
);
ALTER TABLE raw_part ALTER gzip SET STORAGE EXTERNAL;
CALL make_append_only('raw_part');

CREATE TABLE transfer (
    id                  bigint PRIMARY KEY,
    dossier             bigint NOT NULL,
    amount              bigint NOT NULL CHECK (amount > 0),
    fee                 bigint NOT NULL CHECK (fee >= 0),
    staged_at           timestamptz NOT NULL,
    not_before          timestamptz,
    digest              uuid NOT NULL,
    scope_id            integer NOT NULL,
    business_id         text COLLATE "C" NOT NULL,
    request_id          text NOT NULL, -- empty for history: see its sent_elsewhere observation
    debtor_name         text NOT NULL,
    debtor_account      text NOT NULL,
    debtor_account_type text NOT NULL,
    creditor_name       text NOT NULL,
    creditor_account    text NOT NULL,
    creditor_routing    text NOT NULL,
    originator_type     text NOT NULL,
    notes               text NOT NULL,
    batch_id            text NOT NULL,
    UNIQUE (business_id, scope_id)
);
CREATE INDEX ON transfer (dossier);
CREATE INDEX ON transfer (batch_id) WHERE batch_id <> '';
CALL make_append_only('transfer', '{dossier}');

-- A business id that a history file showed as sent, in a row that was not loaded. A request that
-- comes under it later is never sent.
CREATE TABLE barred_id (
    business_id text COLLATE "C" NOT NULL,
    scope_id    integer NOT NULL REFERENCES scope,
    at          timestamptz NOT NULL,
    reason      text NOT NULL,
    PRIMARY KEY (business_id, scope_id)
);
CALL make_append_only('barred_id');

-- An attempt, an answer, a lookup, another system's record or a person's action.
CREATE TABLE observation (
    id                  bigint NOT NULL DEFAULT nextval('fact_id'),
    transfer_id         bigint NOT NULL,
    seq                 integer NOT NULL,
    attempt             integer NOT NULL,
    at                  timestamptz NOT NULL,
    retry_at            timestamptz,
    amount              bigint NOT NULL,
    fee                 bigint NOT NULL,
    http_status         integer NOT NULL,
    never_left          boolean NOT NULL,
    kind                text NOT NULL,
    api                 text NOT NULL,
    request_id          text NOT NULL,
    asked               text NOT NULL,
    codes               text NOT NULL,
    track_id            text NOT NULL,
    status              text NOT NULL,
    debtor_account      text NOT NULL,
    creditor_account    text NOT NULL,
    receipt_id          text NOT NULL,
    reversal_receipt_id text NOT NULL,
    hold                text NOT NULL,
    outcome             text NOT NULL,
    actor               text NOT NULL,
    note                text NOT NULL,
    raw                 bytea,
    PRIMARY KEY (transfer_id, seq)
);
-- No attempt can be begun twice, whatever the program believes.
CREATE UNIQUE INDEX ON observation (transfer_id, attempt) WHERE kind = 'attempt';
CALL make_append_only('observation');

-- An EES event, with the values that payrecon reads, as received. Its XML is in its batch. It has
-- no scope: whose it is depends on the settings of whoever reads it.
CREATE TABLE event (
    id               bigint PRIMARY KEY,
    batch_id         bigint NOT NULL,
    received_at      timestamptz NOT NULL,
    digest           uuid NOT NULL UNIQUE,
    number           text NOT NULL,
    product          text NOT NULL,
    inst_id          text NOT NULL,
    prod_env         text NOT NULL,
    unique_id        text NOT NULL,
    time             text NOT NULL,
    act_type         text NOT NULL,
    act_status       text NOT NULL,
    track_id         text NOT NULL,
    request_id       text NOT NULL,
    receipt_id       text NOT NULL,
    rail             text NOT NULL,
    direction        text NOT NULL,
    amount           text NOT NULL,
    fee              text NOT NULL,
    debtor_account   text NOT NULL,
    creditor_account text NOT NULL,
    ambiguous        text NOT NULL
);
CALL make_append_only('event');

CREATE TABLE posting (
    id          bigint PRIMARY KEY,
    dossier     bigint NOT NULL,
    batch_id    bigint NOT NULL, -- the first that held it
    amount      bigint NOT NULL, -- a debit to the customer is negative
    digest      uuid NOT NULL,
    occurrence  integer NOT NULL,
    scope_id    integer NOT NULL,
    post_date   date NOT NULL,
    account     text NOT NULL,
    receipt_id  text NOT NULL,
    reference   text NOT NULL,
    description text NOT NULL,
    posting_id  text NOT NULL,
    code        text NOT NULL,
    -- The retraction that took away the last import which held it.
    withdrawn_by bigint
);
CREATE UNIQUE INDEX ON posting (digest, occurrence, scope_id) WHERE withdrawn_by IS NULL;
CREATE INDEX ON posting (dossier);
CREATE INDEX ON posting (post_date);
CALL make_append_only('posting', '{dossier, withdrawn_by}');

-- A later batch that held a posting too.
CREATE TABLE posting_copy (
    posting_id bigint NOT NULL,
    batch_id   bigint NOT NULL,
    content    bigint NOT NULL, -- a hash of that batch's row, to tell a repeat of it from another row with its id
    PRIMARY KEY (posting_id, batch_id)
);
CALL make_append_only('posting_copy');

-- The days of which a ledger batch holds every posting.
CREATE TABLE coverage (
    scope_id integer NOT NULL REFERENCES scope,
    day      date NOT NULL,
    batch_id bigint NOT NULL REFERENCES batch,
    PRIMARY KEY (scope_id, day, batch_id)
);
CALL make_append_only('coverage');

-- Withdraws a wrong ledger batch, with its coverage.
CREATE TABLE retraction (
    id       bigint PRIMARY KEY,
    batch_id bigint NOT NULL UNIQUE REFERENCES batch,
    at       timestamptz NOT NULL,
    actor    text NOT NULL,
    reason   text NOT NULL
);
CALL make_append_only('retraction');

-- A staged row that will not be paid. It is kept here because upstream may clear its staged rows.
CREATE TABLE rejection (
    id          bigint PRIMARY KEY,
    dossier     bigint NOT NULL,
    amount      bigint NOT NULL,
    staged_at   timestamptz NOT NULL,
    scope_id    integer NOT NULL,
    origin      text NOT NULL,
    business_id text NOT NULL,
    reason      text NOT NULL,
    UNIQUE (origin, scope_id)
);
CREATE INDEX ON rejection (dossier);
CALL make_append_only('rejection', '{dossier}');

-- A posting joined to a payment that none of its identifiers names.
CREATE TABLE tie (
    id       bigint PRIMARY KEY,
    dossier  bigint NOT NULL,
    scope_id integer NOT NULL,
    posting  text NOT NULL,
    payment  text NOT NULL,
    rule     text NOT NULL
);
CREATE INDEX ON tie (dossier);
CALL make_append_only('tie', '{dossier}');

-- What a person in finance decided about an item.
CREATE TABLE decision (
    id          bigint PRIMARY KEY,
    dossier     bigint NOT NULL,
    scope_id    integer NOT NULL,
    item        text NOT NULL,
    kind        text NOT NULL,
    at          timestamptz NOT NULL,
    actor       text NOT NULL,
    note        text NOT NULL,
    owner       text NOT NULL,
    code        text NOT NULL,
    fingerprint uuid NOT NULL,
    payment     text NOT NULL
);
CREATE INDEX ON decision (dossier);
CALL make_append_only('decision', '{dossier}');

-- The network's own totals for a day. The latest batch with that day and rail stands.
CREATE TABLE statement (
    scope_id        integer NOT NULL REFERENCES scope,
    day             date NOT NULL,
    rail            text NOT NULL,
    batch_id        bigint NOT NULL,
    sent_count      bigint NOT NULL,
    sent_amount     bigint NOT NULL,
    received_count  bigint NOT NULL,
    received_amount bigint NOT NULL,
    PRIMARY KEY (scope_id, day, rail, batch_id)
);
CALL make_append_only('statement');
