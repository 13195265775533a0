-- Evidence for explanations, imports that two people withdraw, and what the pages list.

-- +goose Up
SET LOCAL search_path = payrecon;

-- The file that an 'attach' decision brings. Its bytes are in raw_part, under evidence_id.
ALTER TABLE decision
    ADD COLUMN evidence_id     bigint NOT NULL DEFAULT 0,
    ADD COLUMN evidence_name   text NOT NULL DEFAULT '',
    ADD COLUMN evidence_size   bigint NOT NULL DEFAULT 0,
    ADD COLUMN evidence_sha256 text NOT NULL DEFAULT '';
CALL make_append_only('decision', '{dossier}');
CREATE INDEX ON decision (evidence_id) WHERE kind = 'attach';

-- A proposal to withdraw an import, or the answer to one. An approval is stored with its retraction.
CREATE TABLE withdrawal_decision (
    id       bigint PRIMARY KEY,
    batch_id bigint NOT NULL REFERENCES batch,
    kind     text NOT NULL CHECK (kind IN ('withdraw', 'approve', 'decline')),
    at       timestamptz NOT NULL,
    actor    text NOT NULL,
    note     text NOT NULL
);
CALL make_append_only('withdrawal_decision');

-- An entry on the settlement account has the reverse side of a customer's.
ALTER TABLE exported_correction ADD COLUMN settlement boolean NOT NULL DEFAULT false;
CALL make_append_only('exported_correction');

CREATE INDEX ON decision (scope_id, item, id) WHERE kind IN ('link_return', 'approve_link', 'decline_link', 'unlink_return');
CREATE INDEX ON tie (scope_id) WHERE rule = 'inferred return';
CREATE INDEX ON audit (scope_id, action, id);
