-- +goose Up
SET LOCAL search_path = payrecon;

-- The postings that name only an accepted outbound payment and leave it short. Each report looks for their owners.
CREATE TABLE stray_credit (
    scope_id   integer NOT NULL,
    posting_id bigint NOT NULL,
    PRIMARY KEY (scope_id, posting_id)
);
