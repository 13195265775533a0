-- Standing rules, which explain recurring breaks.

-- +goose Up
SET LOCAL search_path = payrecon;

-- A rule as it was proposed. An empty part of its condition is not asked.
CREATE TABLE standing_rule (
    id        bigint PRIMARY KEY,
    scope_id  integer NOT NULL REFERENCES scope,
    name      text NOT NULL,
    type      text NOT NULL,
    direction text NOT NULL,
    account   text NOT NULL,
    code      text NOT NULL,
    text      text NOT NULL,
    item_cap  bigint NOT NULL,
    month_cap bigint NOT NULL,
    first_day date,
    expires   date NOT NULL,
    note      text NOT NULL,
    actor     text NOT NULL,
    at        timestamptz NOT NULL,
    UNIQUE (scope_id, name)
);
CALL make_append_only('standing_rule');

-- An approval, or an ending with the first day that the rule no longer covers.
CREATE TABLE standing_rule_decision (
    id        bigint PRIMARY KEY,
    rule_id   bigint NOT NULL REFERENCES standing_rule,
    kind      text NOT NULL CHECK (kind IN ('approve', 'end')),
    at        timestamptz NOT NULL,
    actor     text NOT NULL,
    note      text NOT NULL,
    first_day date,
    CHECK ((kind = 'end') = (first_day IS NOT NULL))
);
CALL make_append_only('standing_rule_decision');

-- What the rules explain, as each report or decision derived it. began and ended are numbered like
-- reports, so that a later report can tell what an earlier one took as explained.
CREATE TABLE standing_rule_hit (
    scope_id    integer NOT NULL REFERENCES scope,
    item        text NOT NULL,
    dossier     bigint NOT NULL,
    rule_id     bigint NOT NULL REFERENCES standing_rule,
    fingerprint uuid NOT NULL,
    amount      bigint NOT NULL,
    first_day   date NOT NULL,
    closed_on   date NOT NULL,
    began       bigint NOT NULL,
    ended       bigint,
    PRIMARY KEY (scope_id, item, began)
);
