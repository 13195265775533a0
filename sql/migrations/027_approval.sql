-- Approval before a large payment is sent. The approvals themselves are observations.

-- +goose Up
SET LOCAL search_path = payrecon;

-- Rows that are there already get no name, rather than that of whoever upgrades.
ALTER TABLE transfer_staging ADD staged_by text;
ALTER TABLE transfer_staging ALTER staged_by SET DEFAULT session_user;

ALTER TABLE transfer ADD queued_by text NOT NULL DEFAULT '';
CALL make_append_only('transfer', '{dossier}');
