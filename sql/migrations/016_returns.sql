-- Returns: what has come back of each transfer, and the credits that may be a return's.

-- +goose Up
SET LOCAL search_path = payrecon;

ALTER TABLE transfer_state ADD COLUMN returned bigint NOT NULL DEFAULT 0, ADD COLUMN returned_inferred bigint NOT NULL DEFAULT 0;

-- Columns are only added at the end, so grants and the readers' own views stay.
CREATE OR REPLACE VIEW transfer_status WITH (security_barrier) AS
SELECT scope.institution, scope.environment, t.business_id,
       nullif(s.request_id, '') AS request_id, nullif(s.track_id, '') AS track_id,
       t.amount * 0.01 AS amount, nullif(t.batch_id, '') AS batch_id,
       s.submission, s.outcome, s.funds, nullif(s.reason, '') AS reason, t.staged_at, s.sent_at,
       s.returned * 0.01 AS returned_amount, s.returned_inferred * 0.01 AS inferred_returned_amount
FROM transfer t
JOIN transfer_state s ON s.transfer_id = t.id
JOIN own_scope scope ON scope.id = t.scope_id;

-- The postings that name only an accepted outbound payment and leave it short. Each report looks for their owners.
CREATE TABLE stray_credit (
    scope_id   integer NOT NULL,
    posting_id bigint NOT NULL,
    PRIMARY KEY (scope_id, posting_id)
);
