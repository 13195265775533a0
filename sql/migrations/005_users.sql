-- The people who use finance's pages, and their sessions.

-- +goose Up
SET LOCAL search_path = payrecon;

-- One person, however they sign in. The key is their name without case, spacing or punctuation.
CREATE TABLE person (
    scope_id      integer NOT NULL REFERENCES scope,
    key           text NOT NULL,
    name          text NOT NULL,
    -- Both are empty for someone who has only single sign-on.
    role          text NOT NULL DEFAULT '' CHECK (role IN ('', 'viewer', 'preparer', 'approver')),
    password_hash text NOT NULL DEFAULT '' CHECK ((password_hash = '') = (role = '')),
    disabled      boolean NOT NULL DEFAULT false,
    -- Rises with every change, and so ends the sessions that began before it.
    revision      integer NOT NULL DEFAULT 0,
    PRIMARY KEY (scope_id, key)
);

-- An OpenID Connect subject stays the person it first was, whatever name it has later.
CREATE TABLE person_identity (
    scope_id integer NOT NULL,
    issuer   text NOT NULL,
    subject  text NOT NULL,
    key      text NOT NULL,
    PRIMARY KEY (scope_id, issuer, subject),
    FOREIGN KEY (scope_id, key) REFERENCES person
);
CALL make_append_only('person_identity');

CREATE TABLE person_session (
    token_sha256 bytea PRIMARY KEY,
    scope_id     integer NOT NULL,
    key          text NOT NULL,
    revision     integer NOT NULL,
    actor        text NOT NULL,
    role         text NOT NULL,
    expires_at   timestamptz NOT NULL,
    notice       text NOT NULL DEFAULT '', -- for the next page to show
    FOREIGN KEY (scope_id, key) REFERENCES person
);

-- Tries of a password, for one name or from one address. People type passwords where the name
-- goes, so only a hash is kept.
CREATE TABLE password_try (
    scope_id integer NOT NULL REFERENCES scope,
    source   bytea NOT NULL,
    since    timestamptz NOT NULL,
    tries    integer NOT NULL,
    PRIMARY KEY (scope_id, source)
);

CREATE INDEX ON run (scope_id, id) WHERE result IN ('failed', 'interrupted');
