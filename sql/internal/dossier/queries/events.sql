-- name: load_events
SELECT dossier, id FROM event WHERE dossier = ANY ($1::bigint[]) AND write <= $2;

-- name: copy_events
COPY event (id, name, content, write, dossier, scope_id) FROM STDIN;

-- name: known_events
SELECT place FROM unnest($1::bigint[], $2::bigint[]) WITH ORDINALITY AS sought (name, content, place)
WHERE EXISTS (SELECT FROM event WHERE name = sought.name AND content = sought.content);

-- name: event_shelves
SELECT packed FROM event_shelf WHERE shelf = ANY ($1::bigint[]);

-- name: copy_event_shelves
COPY event_shelf (shelf, batch_id, inst_id, prod_env, packed) FROM STDIN;
