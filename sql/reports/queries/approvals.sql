-- name: approval_groups
-- The oldest first. With $2 or $3, only those of that batch or that payment.
SELECT batch_id, CASE WHEN batch_id = '' THEN business_id ELSE '' END AS payment, approval,
       count(*) FILTER (WHERE first), sum(amount) FILTER (WHERE first), min(staged_at),
       coalesce(json_agg(DISTINCT queuer) FILTER (WHERE queuer <> ''), '[]')
FROM approval_queue($1) q,
     LATERAL (SELECT true, q.queued_by
              UNION ALL SELECT false, actor FROM observation WHERE transfer_id = q.id AND kind = 'release') AS queuers (first, queuer)
WHERE batch_id = coalesce($2, batch_id) AND ($3 = '' OR business_id = $3)
GROUP BY 1, 2, 3 ORDER BY min(id);

-- name: awaiting_approval
SELECT id FROM approval_queue($1)
WHERE approval = 'awaited' AND batch_id = $2 AND ($2 <> '' OR business_id = $3) ORDER BY amount DESC, id;
