-- Approval before a large payment is sent. The approvals themselves are observations.

-- +goose Up
SET LOCAL search_path = payrecon;

-- Rows that are there already get no name, rather than that of whoever upgrades.
ALTER TABLE transfer_staging ADD staged_by text;
ALTER TABLE transfer_staging ALTER staged_by SET DEFAULT session_user;

ALTER TABLE transfer ADD queued_by text NOT NULL DEFAULT '';
CALL make_append_only('transfer', '{dossier}');

ALTER TABLE transfer_state ADD approval text NOT NULL DEFAULT '';

-- The transfers that wait for an approver, or for the operator who comes after.
CREATE FUNCTION approval_queue(of_scope bigint)
RETURNS TABLE (id bigint, business_id text, batch_id text, amount bigint, staged_at timestamptz, queued_by text, approval text)
LANGUAGE sql STABLE AS $$
SELECT t.id, t.business_id, t.batch_id, t.amount, t.staged_at, t.queued_by, s.approval
FROM payrecon.transfer_state s JOIN payrecon.transfer t ON t.id = s.transfer_id
WHERE s.scope_id = of_scope AND s.approval IN ('awaited', 'given') AND s.submission IN ('held', 'unknown') AND s.outcome IN ('none', 'pending')
  AND (s.approval = 'awaited' OR s.submission = 'held') $$;
