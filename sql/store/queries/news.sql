-- name: add_news
INSERT INTO news (scope_id, kind, day, write)
SELECT $1, kind, day, (SELECT nextval('fact_id')) FROM unnest($2::text[], $3::date[]) AS n (kind, day)
ON CONFLICT (scope_id, day, kind) DO UPDATE SET write = excluded.write;

-- name: newest_write
SELECT greatest(0, (SELECT max(id) FROM mark WHERE scope_id = $1), (SELECT max(write) FROM news WHERE scope_id = $1));

-- name: news_since
SELECT kind, day FROM news WHERE scope_id = $1 AND day BETWEEN $2 AND $3 AND write > $4;
