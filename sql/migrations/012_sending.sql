-- What keeps a payment from leaving twice: by a copy of the database, or under another id.

-- +goose Up
SET LOCAL search_path = payrecon;

-- A dump carries none of these numbers. The data directory is hidden from most roles.
CREATE FUNCTION whereabouts() RETURNS TABLE (origin text, place text, started timestamptz) LANGUAGE sql STABLE AS $$
SELECT concat_ws(' ', (SELECT system_identifier FROM pg_control_system()),
                 (SELECT oid FROM pg_database WHERE datname = current_database()), 'payrecon.transfer'::regclass::oid),
       concat_ws(' ', current_setting('port'), (SELECT setting FROM pg_settings WHERE name = 'data_directory')),
       pg_postmaster_start_time() $$;

-- The database that each institution sends from, and why dispatch has paused itself, while it has.
CREATE TABLE custody (
    scope_id integer PRIMARY KEY REFERENCES scope,
    origin   text NOT NULL,
    place    text NOT NULL,
    started  timestamptz,
    doubt    text NOT NULL DEFAULT ''
);
INSERT INTO custody (scope_id, origin, place) SELECT id, origin, place FROM scope, whereabouts();

-- Bound from the start, so that a copy made before the first payment is known for one too.
-- +goose StatementBegin
CREATE FUNCTION take_custody() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO payrecon.custody (scope_id, origin, place) SELECT NEW.id, origin, place FROM payrecon.whereabouts();
    RETURN NULL;
END $$;
-- +goose StatementEnd
CREATE TRIGGER take_custody AFTER INSERT ON scope FOR EACH ROW EXECUTE FUNCTION take_custody();

-- The hash of each host's mark. Its file is written after the commit, so it may still be the previous one.
CREATE TABLE send_mark (
    id       bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    scope_id integer NOT NULL REFERENCES scope,
    hash     uuid NOT NULL,
    previous uuid NOT NULL,
    at       timestamptz NOT NULL DEFAULT now(),
    -- A host brought it, and the database did not have it. Resuming accepts it.
    lost     boolean NOT NULL DEFAULT false
);

-- PayCenter's answers that came while another writer had the lock. Each moves to observation once that is free.
CREATE TABLE kept_answer (LIKE observation INCLUDING DEFAULTS, scope_id integer NOT NULL REFERENCES scope);

-- Ids that look the same have the same skeleton, and so do a few others. The sharp s is the one letter whose other case
-- is plain letters that it does not decompose into.
CREATE FUNCTION id_skeleton(id text) RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN left(lower(CASE WHEN id COLLATE "C" ~ '^[A-Za-z0-9_-]*$' THEN translate(id, '_-', '') COLLATE "C"
                       ELSE regexp_replace(regexp_replace(normalize(id, NFKD) COLLATE "C", '[ßẞ]', 'ss', 'g'), '[^A-Za-z0-9]+', '', 'g') END), 200);
CREATE INDEX ON transfer ((id_skeleton(business_id)) COLLATE "C");
CREATE INDEX ON barred_id ((id_skeleton(business_id)) COLLATE "C");
