-- What people decide about an item's part in the balance proof.

-- +goose Up
SET LOCAL search_path = payrecon;

ALTER TABLE decision
    ADD COLUMN taken_up date, -- when the books take an explained item up
    ADD COLUMN rail     text NOT NULL DEFAULT '';
CALL make_append_only('decision', '{dossier}');
