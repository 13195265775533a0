-- +goose Up
SET LOCAL search_path = payrecon;

-- A payment with a translated account is sought on both.
ALTER TABLE unsettled_payment DROP CONSTRAINT unsettled_payment_pkey, ADD PRIMARY KEY (anchor, scope_id, type, account);
