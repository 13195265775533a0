-- What a report needs to say that it is out of date, what a setting removed, and what people did.

-- +goose Up
SET LOCAL search_path = payrecon;

-- The number of the latest write that brought a fact of each kind for each day. A version whose
-- known_through is lower, on any of its days, is out of date.
CREATE TABLE news (
    scope_id integer NOT NULL,
    day      date NOT NULL,
    kind     text NOT NULL,
    write    bigint NOT NULL,
    PRIMARY KEY (scope_id, day, kind)
);

-- The versions that are issued already are held against the imports that followed them. A statement
-- made no mark, so its number is lowered to what the reports after it knew.
INSERT INTO news
SELECT scope_id, day, kind, max(write) FROM (
    SELECT scope_id, post_date, 'ledger', id FROM posting
    UNION ALL
    SELECT scope_id, day, 'statement',
           least(batch_id, (SELECT min(known_through) FROM report r WHERE r.scope_id = s.scope_id AND r.id > s.batch_id))
    FROM statement s
    UNION ALL
    SELECT scope_id, first_day + later, CASE kind WHEN 'history' THEN 'history' ELSE 'event' END, id
    FROM batch, generate_series(0, last_day - first_day) AS later WHERE kind IN ('history', 'events', 'page') AND added > not_ours
    UNION ALL
    SELECT scope_id, first_day + later, 'retraction', x.id
    FROM retraction x JOIN batch b ON b.id = x.batch_id, generate_series(0, last_day - first_day) AS later
) AS fact (scope_id, day, kind, write)
GROUP BY 1, 2, 3;

-- An exception that a setting ended is removed. removed_after is the version that was then the newest.
ALTER TABLE exception
    DROP CONSTRAINT exception_status_check,
    ADD CHECK (status IN ('open', 'explained', 'cleared', 'removed')),
    ADD removed_after integer;
CREATE INDEX ON exception (scope_id, removed_after) WHERE removed_after IS NOT NULL;

-- With scope_id first, this passed for the primary key while the statistics had yet to meet that scope.
DROP INDEX exception_scope_id_status_date_idx;
CREATE INDEX ON exception (status, scope_id, date);

CREATE INDEX ON audit (scope_id, at);
CREATE INDEX ON audit USING hash (subject);
