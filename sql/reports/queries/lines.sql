-- name: begin_lines
-- A draft's lines wait here until their suggestions are known. A rehearsal may still have the table of its step before.
DROP TABLE IF EXISTS pg_temp.draft_line;
CREATE TEMPORARY TABLE draft_line (
    number bigint, rank bigint, age integer, section text COLLATE "C", change text COLLATE "C" DEFAULT '', id text COLLATE "C", fingerprint text
) ON COMMIT DROP;

-- name: shareable_lines
-- The hash is of what the row holds now, so a line that has been altered passes into no new report.
SELECT number, sha256(convert_to(concat_ws(' ', id, date - DATE '1970-01-01', amount, fingerprint, stored_body), 'UTF8'))
FROM report_line WHERE report_id IN ($1, $2) AND section <> 'matched';

-- name: reserve_line_numbers
SELECT nextval('stored_line_number_seq') FROM generate_series(1, $1::integer);

-- name: copy_stored_lines
COPY stored_line (number, amount, date, id, fingerprint, body) FROM STDIN;

-- name: copy_draft_lines
COPY draft_line (section, number, rank, age, id, fingerprint) FROM STDIN;

-- name: compare_exceptions
SELECT id, coalesce(now.section, ''), old.id IS NOT NULL, now.fingerprint IS NOT DISTINCT FROM old.fingerprint,
       CASE WHEN now.id IS NULL THEN coalesce((SELECT status FROM exception e WHERE e.scope_id = $2 AND e.id = old.id), '') ELSE '' END
FROM (SELECT * FROM draft_line WHERE section IN ('exceptions', 'removed_by_settings')) AS now
FULL JOIN (SELECT * FROM report_line WHERE report_id = $1 AND section = 'exceptions') AS old USING (id);

-- name: add_changes
-- Each of the lines $2, whose changes are $3, is the draft's or, if that lacks it, that of the earlier report $1.
INSERT INTO draft_line (section, change, number, rank, age, id, fingerprint)
SELECT 'changes', change, number, rank, age, id, fingerprint
FROM (SELECT DISTINCT ON (id) id, number, rank, age, fingerprint, max(change) OVER (PARTITION BY id) AS change
      FROM (SELECT 1, id, number, rank, age, fingerprint, NULL FROM draft_line WHERE section IN ('exceptions', 'removed_by_settings')
            UNION ALL
            SELECT 2, id, number, rank, age, fingerprint, NULL FROM report_line WHERE report_id = $1 AND section = 'exceptions'
            UNION ALL
            SELECT 3, id, NULL, NULL, NULL, NULL, change FROM unnest($2::text[], $3::text[]) AS changed (id, change)
      ) AS source (choice, id, number, rank, age, fingerprint, change)
      ORDER BY id, choice) AS chosen
WHERE change IS NOT NULL;

-- name: pack_lines
-- A FULL JOIN is never a nested loop, which would read all of one side for each row of the other.
-- A plainer test of the section would let the planner make a LEFT JOIN of it. A matched item has no suggestion.
WITH paired AS (
    SELECT id,
           CASE WHEN is_posting THEN count(*) FILTER (WHERE NOT is_posting) OVER same
                ELSE count(*) FILTER (WHERE is_posting) OVER same END AS candidates,
           CASE WHEN is_posting THEN min(label COLLATE "C") FILTER (WHERE NOT is_posting) OVER same
                ELSE min(label COLLATE "C") FILTER (WHERE is_posting) OVER same END AS label
    FROM open_item WHERE pair IS NOT NULL WINDOW same AS (PARTITION BY pair))
INSERT INTO report_list (report_id, section, change, lines, ranks, ages, candidates, labels)
SELECT $1, section, change, array_agg(number), array_agg(rank), array_agg(age), array_agg(candidates), array_agg(label)
FROM (SELECT section, change, number, rank, age, candidates, label, row_number() OVER (PARTITION BY section, change ORDER BY number) / 5000 AS part
      FROM draft_line l FULL JOIN (SELECT * FROM paired WHERE candidates > 0) AS s ON s.id = l.id AND section <> 'matched'
      WHERE coalesce(section, '') <> '') AS suggested
GROUP BY section, change, part;

-- name: report_lines
-- An exception is new unless the report $3 has it. The join is FULL as in pack_lines.
SELECT l.body, coalesce(l.candidates, 0), coalesce(l.label, ''), $2 = 'exceptions' AND old.id IS NULL, l.change
FROM (SELECT * FROM report_line WHERE report_id = $1 AND section = $2) AS l
FULL JOIN (SELECT DISTINCT id FROM report_line WHERE $2 = 'exceptions' AND report_id = $3 AND section = 'exceptions') AS old ON old.id = l.id
WHERE coalesce(l.section, '') <> ''
ORDER BY l.rank, l.date, l.amount DESC, l.id;

-- name: digest_lines
-- $2 picks the changes, or else all the other lines. OFFSET has each hashed before the sort, which is then narrow.
SELECT coalesce(sha256(string_agg(hash, '' ORDER BY section COLLATE "C", id)), '')
FROM (SELECT section, id,
             sha256(convert_to(concat_ws(' ', section, id, rank, date - DATE '1970-01-01', amount, fingerprint, change, body, candidates, label), 'UTF8')) AS hash
      FROM report_line WHERE report_id = $1 AND (section = 'changes') = $2 OFFSET 0) AS hashed;
