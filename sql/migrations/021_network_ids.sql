-- The networks' own ids of a payment, as PayCenter's replies give them.

-- +goose Up
SET LOCAL search_path = payrecon;

ALTER TABLE observation
    ADD network_id     text NOT NULL DEFAULT '',
    ADD instruction_id text NOT NULL DEFAULT '',
    ADD end_to_end_id  text NOT NULL DEFAULT '';

ALTER TABLE kept_answer
    ADD network_id     text NOT NULL DEFAULT '',
    ADD instruction_id text NOT NULL DEFAULT '',
    ADD end_to_end_id  text NOT NULL DEFAULT '';

-- The replies about a payment that were stored without those columns. The first write fills them from
-- their bodies, and empties this table.
CREATE TABLE undetailed_reply (transfer_id bigint, seq integer, PRIMARY KEY (transfer_id, seq));
INSERT INTO undetailed_reply SELECT transfer_id, seq FROM observation WHERE http_status / 100 = 2 AND (track_id <> '' OR status <> '');

-- The trigger append_only leaves the new columns to this one, so a later call of make_append_only('observation')
-- must list them as derived.
-- +goose StatementBegin
CREATE FUNCTION refuse_change_once_replies_detailed() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF NOT EXISTS (SELECT FROM payrecon.undetailed_reply) THEN
        RAISE EXCEPTION 'payrecon.% is append-only: % is refused', TG_TABLE_NAME, TG_OP;
    END IF;
    RETURN NULL;
END $$;
-- +goose StatementEnd
CREATE TRIGGER detailed_once BEFORE UPDATE OF network_id, instruction_id, end_to_end_id ON observation
FOR EACH STATEMENT EXECUTE FUNCTION refuse_change_once_replies_detailed();
