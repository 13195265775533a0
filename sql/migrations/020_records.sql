-- The networks' own records, and the books' balances. Which of them stand is decided in recon.

-- +goose Up
SET LOCAL search_path = payrecon;

ALTER TABLE batch DROP CONSTRAINT batch_kind_check,
    ADD CONSTRAINT batch_kind_check CHECK (kind IN ('transfers', 'history', 'events', 'page', 'ledger', 'statement', 'balances'));

-- A row is now all that one section of a batch says of a rail's day: totals, a page of items, or both.
-- A figure that was not given is NULL.
ALTER TABLE statement
    ADD section         integer NOT NULL DEFAULT 0,
    ADD has_totals      boolean NOT NULL DEFAULT true,
    ADD with_funding    boolean NOT NULL DEFAULT false,
    ADD opening_balance bigint,
    ADD closing_balance bigint,
    ADD funding         bigint,
    ADD drawdown        bigint,
    ADD network_fees    bigint NOT NULL DEFAULT 0,
    ADD page            integer NOT NULL DEFAULT 0, -- 0 has no items
    ADD last_page       boolean NOT NULL DEFAULT false,
    ADD entries         jsonb NOT NULL DEFAULT '{}', -- the page's sums
    ADD digest          uuid NOT NULL DEFAULT '00000000000000000000000000000000',
    ADD deletes         boolean NOT NULL DEFAULT false,
    DROP CONSTRAINT statement_pkey,
    ADD PRIMARY KEY (scope_id, day, rail, batch_id, section);
CREATE INDEX ON statement (batch_id);
CALL make_append_only('statement');

-- Up to 10,000 entries of one row of statement, with an element of each array for each. They are only
-- ever read a whole day at a time. Money that the bank sent is negative.
CREATE TABLE entry_run (
    batch_id        bigint NOT NULL,
    section         integer NOT NULL,
    day             date NOT NULL,
    rail            text NOT NULL,
    run             integer NOT NULL,
    amounts         bigint[] NOT NULL,
    kinds           text[] NOT NULL,
    refs            text[] NOT NULL,
    instruction_ids text[] NOT NULL,
    end_to_end_ids  text[] NOT NULL,
    transaction_ids text[] NOT NULL,
    uetrs           text[] NOT NULL,
    texts           text[] NOT NULL,
    PRIMARY KEY (batch_id, section, day, rail, run)
);
CALL make_append_only('entry_run');

-- The closing balance of a rail's settlement account on the bank's own books.
CREATE TABLE book_balance (
    scope_id integer NOT NULL REFERENCES scope,
    day      date NOT NULL,
    rail     text NOT NULL,
    batch_id bigint NOT NULL,
    closing  bigint NOT NULL,
    PRIMARY KEY (scope_id, day, rail, batch_id)
);
CREATE INDEX ON book_balance (batch_id);
CALL make_append_only('book_balance');

ALTER TABLE inbox_file ADD inbox text NOT NULL DEFAULT 'ledger' CHECK (inbox IN ('ledger', 'statement', 'balances')),
    DROP CONSTRAINT inbox_file_pkey,
    ADD PRIMARY KEY (scope_id, inbox, name);
