-- Fewer and narrower rows for each payment. What SQL cannot convert is left for the first command of each
-- institution, which reads the events and derives the rest.

-- +goose Up
SET LOCAL search_path = payrecon;

-- The parts of a file, joined in order, are one zstd stream or, from the first release, one gzip stream.
ALTER TABLE raw_part RENAME gzip TO packed;
ALTER TABLE delivery RENAME gzip TO packed;

-- Another system's record of the send, for a transfer that came with one. It is that transfer's first observation.
ALTER TABLE transfer ADD sent_at timestamptz,
    ADD sent_api text NOT NULL DEFAULT '', ADD sent_request_id text NOT NULL DEFAULT '', ADD sent_track_id text NOT NULL DEFAULT '';
CALL make_append_only('transfer', '{dossier}');

-- The values that payrecon reads of some events, compressed. Their XML is in their batch. The events of a row are
-- addressed alike, and their ids, divided by 32, are its shelf. They have no scope: whose they are depends on the
-- settings of whoever reads them.
CREATE TABLE event_shelf (
    shelf    bigint NOT NULL,
    batch_id bigint NOT NULL,
    inst_id  text NOT NULL,
    prod_env text NOT NULL,
    packed   bytea NOT NULL
);
ALTER TABLE event_shelf ALTER packed SET STORAGE EXTERNAL;
CREATE INDEX ON event_shelf (shelf);
CALL make_append_only('event_shelf');

ALTER TABLE event RENAME TO released_event;
ALTER TABLE event_link RENAME TO released_event_link;

-- An event has a row for each scope that has read it as its own, and one without a scope if it came as nobody's.
CREATE TABLE event (
    id       bigint NOT NULL,
    name     bigint NOT NULL, -- a hash of its EventUniqueId
    content  bigint NOT NULL, -- the start of its digest
    write    bigint,
    dossier  bigint,
    scope_id integer
);
CREATE INDEX ON event (name, content);
CREATE INDEX ON event (dossier);
CALL make_append_only('event', '{dossier}');

-- +goose StatementBegin
DO $$ BEGIN
    IF NOT EXISTS (SELECT FROM released_event) THEN
        DROP TABLE released_event, released_event_link;
    END IF;
END $$;
-- +goose StatementEnd

-- A row now stands for all the ways in which a dossier holds a value.
TRUNCATE identifier;

CREATE TYPE transfer_funds AS ENUM ('awaiting_return', 'debited', 'returned', 'untouched');

ALTER TABLE transfer_state RENAME TO released_state;
ALTER INDEX transfer_state_pkey RENAME TO released_state_pkey;

-- The fold of each transfer's facts, written in the transaction that stores them. Each change leaves a dead row, so it is narrow.
CREATE TABLE transfer_state (
    transfer_id       bigint PRIMARY KEY,
    sent_at           timestamptz,
    look_up_until     timestamptz,
    due_since         timestamptz, -- these two are a queued transfer's
    send_after        timestamptz,
    returned          bigint,
    returned_inferred bigint,
    scope_id          integer NOT NULL,
    attempts          integer NOT NULL,
    outcome           payment_outcome NOT NULL,
    funds             transfer_funds NOT NULL,
    rail              payment_rail NOT NULL DEFAULT '',
    repeatable        boolean NOT NULL DEFAULT true, -- whether another could be its look-alike
    submission        text NOT NULL, -- as in the view, so that its readers' conditions reach the index
    request_id        text, -- these two are NULL where the transfer's own row has them
    track_id          text,
    reason            text NOT NULL,
    waived            text NOT NULL,
    approval          text NOT NULL DEFAULT '',
    told              text NOT NULL DEFAULT '', -- what has been told of it, in order. It outlives the messages.
    CONSTRAINT state_machine CHECK (CASE
        WHEN submission IN ('queued', 'held', 'refused', 'cancelled') THEN outcome = 'none' AND funds = 'untouched'
        ELSE submission IN ('sending', 'unknown', 'submitted') AND outcome <> 'none' END),
    CONSTRAINT sending_needs_an_attempt CHECK (submission NOT IN ('sending', 'refused') OR attempts > 0),
    CONSTRAINT doubt_needs_a_send CHECK (submission <> 'unknown' OR outcome <> 'pending' OR sent_at IS NOT NULL),
    CONSTRAINT submitted_is_debited CHECK (submission <> 'submitted' OR funds <> 'untouched')
);
INSERT INTO transfer_state (transfer_id, sent_at, look_up_until, due_since, send_after, scope_id, attempts, submission, outcome, funds,
                            request_id, track_id, reason, waived, told)
SELECT transfer_id, sent_at, look_up_until, due_since, send_after, scope_id, attempts, submission,
       outcome::payment_outcome, funds::transfer_funds, request_id, track_id, reason, waived, told
FROM released_state ORDER BY transfer_id;

-- It is replaced, and columns are only added at the end, so that grants and the readers' own views stay.
CREATE OR REPLACE VIEW transfer_status WITH (security_barrier) AS
SELECT scope.institution, scope.environment, t.business_id,
       nullif(coalesce(s.request_id, nullif(t.sent_request_id, ''), t.request_id), '') AS request_id,
       nullif(coalesce(s.track_id, t.sent_track_id), '') AS track_id,
       t.amount * 0.01 AS amount, nullif(t.batch_id, '') AS batch_id,
       s.submission, s.outcome::text, s.funds::text, nullif(s.reason, '') AS reason, t.staged_at, s.sent_at,
       coalesce(s.returned, 0) * 0.01 AS returned_amount, coalesce(s.returned_inferred, 0) * 0.01 AS inferred_returned_amount
FROM transfer t
JOIN transfer_state s ON s.transfer_id = t.id
JOIN own_scope scope ON scope.id = t.scope_id;

DROP TABLE released_state;
CREATE INDEX ON transfer_state (scope_id, submission, transfer_id) WHERE submission IN ('queued', 'held', 'sending', 'unknown');
CREATE INDEX ON transfer_state (scope_id, look_up_until) WHERE look_up_until IS NOT NULL;
CREATE INDEX ON transfer_state (scope_id, sent_at) WHERE attempts > 0;
CREATE INDEX ON transfer_state (outcome, rail);

-- The transfers that wait for an approver, or for the operator who comes after.
CREATE FUNCTION approval_queue(of_scope bigint)
RETURNS TABLE (id bigint, business_id text, batch_id text, amount bigint, staged_at timestamptz, queued_by text, approval text)
LANGUAGE sql STABLE AS $$
SELECT t.id, t.business_id, t.batch_id, t.amount, t.staged_at, t.queued_by, s.approval
FROM payrecon.transfer_state s JOIN payrecon.transfer t ON t.id = s.transfer_id
WHERE s.scope_id = of_scope AND s.approval IN ('awaited', 'given') AND s.submission IN ('held', 'unknown') AND s.outcome IN ('none', 'pending')
  AND (s.approval = 'awaited' OR s.submission = 'held') $$;

-- Hashes of what the file that is being imported shows as sent, four bytes each.
CREATE TABLE import_claim (
    scope_id integer NOT NULL,
    bucket   integer NOT NULL,
    hashes   bytea NOT NULL
);
ALTER TABLE import_claim ALTER hashes SET STORAGE EXTERNAL;
CREATE INDEX ON import_claim (scope_id, bucket);

-- The writes that went ahead of an import, each with the transfers that it touched.
CREATE TABLE overtaking (
    scope_id  integer NOT NULL,
    transfers bigint[] NOT NULL
);
