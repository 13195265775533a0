-- What an event says of its parties and references, and a row for each inbound payment.

-- +goose Up
SET LOCAL search_path = payrecon;

ALTER TABLE event
    ADD network_id          text NOT NULL DEFAULT '',
    ADD debtor_name         text NOT NULL DEFAULT '',
    ADD creditor_name       text NOT NULL DEFAULT '',
    ADD status_text         text NOT NULL DEFAULT '',
    ADD translated_debtor   text NOT NULL DEFAULT '',
    ADD translated_creditor text NOT NULL DEFAULT '',
    ADD mentions            text NOT NULL DEFAULT '';

-- The batches whose events were stored without those columns. The first write fills them from the
-- raw XML, and empties this table.
CREATE TABLE undetailed_batch (batch_id bigint PRIMARY KEY);
INSERT INTO undetailed_batch SELECT DISTINCT batch_id FROM event;

-- The trigger append_only leaves the new columns to this one. A later call of make_append_only('event')
-- must list them as derived.
-- +goose StatementBegin
CREATE FUNCTION refuse_change_once_detailed() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF NOT EXISTS (SELECT FROM payrecon.undetailed_batch) THEN
        RAISE EXCEPTION 'payrecon.% is append-only: % is refused', TG_TABLE_NAME, TG_OP;
    END IF;
    RETURN NULL;
END $$;
-- +goose StatementEnd
CREATE TRIGGER detailed_once
BEFORE UPDATE OF network_id, debtor_name, creditor_name, status_text, translated_debtor, translated_creditor, mentions ON event
FOR EACH STATEMENT EXECUTE FUNCTION refuse_change_once_detailed();

-- Derived, for listing and counting. A payment goes by its first inbound event, and no posting changes its row.
CREATE TABLE inbound_payment (
    event_id bigint NOT NULL,
    at       timestamptz NOT NULL,
    amount   bigint NOT NULL,
    scope_id integer NOT NULL,
    outcome  text NOT NULL,
    PRIMARY KEY (event_id, scope_id)
);

-- A payment with a translated account is sought on both.
ALTER TABLE unsettled_payment DROP CONSTRAINT unsettled_payment_pkey, ADD PRIMARY KEY (anchor, scope_id, type, account);
