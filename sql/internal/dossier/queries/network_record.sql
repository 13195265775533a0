-- name: claim_columns
day, rail, batch_id, section, has_totals, sent_count, sent_amount, received_count, received_amount, with_funding,
opening_balance, closing_balance, funding, drawdown, network_fees, page, last_page, digest, deletes, entries

-- name: record_claims
SELECT {claim_columns} FROM statement s
WHERE scope_id = $1 AND day BETWEEN coalesce($2::date, '-infinity') AND coalesce($3::date, 'infinity')
  AND NOT EXISTS (SELECT FROM retraction WHERE batch_id = s.batch_id)
ORDER BY batch_id, section;

-- name: copy_claims
COPY statement (scope_id, {claim_columns}) FROM STDIN;

-- name: entry_columns
amounts, kinds, refs, instruction_ids, end_to_end_ids, transaction_ids, uetrs, texts

-- name: entry_run
SELECT {entry_columns} FROM entry_run WHERE batch_id = $1 AND section = $2 AND day = $3 AND rail = $4 AND run = $5;

-- name: copy_entry_runs
COPY entry_run (batch_id, section, day, rail, run, {entry_columns}) FROM STDIN;

-- name: book_balances
SELECT day, rail, closing FROM book_balance b
WHERE scope_id = $1 AND day BETWEEN coalesce($2::date, '-infinity') AND coalesce($3::date, 'infinity')
  AND NOT EXISTS (SELECT FROM retraction WHERE batch_id = b.batch_id)
ORDER BY batch_id;

-- name: copy_book_balances
COPY book_balance (scope_id, batch_id, day, rail, closing) FROM STDIN;
