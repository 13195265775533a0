-- name: dossiers_pointing_to
-- $2 is an item's business id, and $3 are all its ids in lower case.
SELECT dossier FROM rejection WHERE scope_id = $1 AND business_id = $2 AND $2 <> ''
UNION
SELECT dossier FROM crosscheck WHERE scope_id = $1 AND kind IN ('lone_entry', 'balance_differs') AND lower(reference) = ANY ($3::text[]);

-- name: listed_items
SELECT id FROM exception WHERE scope_id = $1 AND id = ANY ($2::text[])
UNION
SELECT id FROM finding WHERE scope_id = $1 AND id = ANY ($2::text[]) AND state = 'waiting';

-- name: exception_lines
SELECT line FROM unnest($2::text[]) AS changed (name), LATERAL (SELECT line FROM exception WHERE scope_id = $1 AND id = name LIMIT 1) AS e;
