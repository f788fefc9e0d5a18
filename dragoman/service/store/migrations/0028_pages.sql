-- Pages are stored as catalogs are, with a key for each block of prose. Earlier sources are kept.
-- depends:

-- migrate: apply
ALTER TABLE catalogs
    ADD COLUMN is_page boolean NOT NULL DEFAULT false,
    ADD COLUMN translates_front_matter boolean NOT NULL DEFAULT false;

-- A block's index in its page. A catalog's keys all have 0, and so go by their ids.
ALTER TABLE keys ADD COLUMN position integer NOT NULL DEFAULT 0;

CREATE INDEX keys_in_order ON keys (catalog_id, position, id);
CREATE INDEX translations_by_locale ON translations (locale, key_id);
CREATE INDEX translations_by_state ON translations (locale, state, key_id) WHERE state <> 'approved';

-- Every source that a key had before its present one.
CREATE TABLE earlier_sources (
    key_id bigint NOT NULL REFERENCES keys ON DELETE CASCADE,
    digest text NOT NULL,
    source jsonb NOT NULL,
    PRIMARY KEY (key_id, digest)
);

CREATE FUNCTION keep_earlier_source() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO earlier_sources VALUES (OLD.id, OLD.source_digest, OLD.source)
    ON CONFLICT DO NOTHING;
    RETURN NULL;
END
$$;

CREATE TRIGGER keep_source AFTER UPDATE OF source ON keys FOR EACH ROW
WHEN (NEW.source <> OLD.source) EXECUTE FUNCTION keep_earlier_source();

-- The columns that it had, in their order, and then the new ones.
CREATE OR REPLACE VIEW live_translations AS
SELECT c.project_id, k.catalog_id, c.path AS file, k.name, k.source, k.note, g.spelling,
       t.key_id, t.locale, t.value, t.stage, t.author, t.source_digest, t.made_for, t.edited,
       t.base, t.proposed, t.proposed_by_model, t.in_flight, t.released, t.suggestion, t.state,
       t.version, t.changed_at,
       -- True until the value is merged, since a pull request may be closed instead.
       t.state = 'approved'
           AND (t.edited OR t.value IS DISTINCT FROM t.base OR t.in_flight <> '[]') AS is_ahead,
       c.is_page, k.position, k.place, t.doubt
FROM catalogs c
JOIN catalog_targets g ON g.catalog_id = c.id AND NOT g.retired
JOIN keys k ON k.catalog_id = c.id AND NOT k.retired
JOIN translations t ON t.key_id = k.id AND t.locale = g.locale;

-- migrate: rollback
DROP VIEW live_translations;
DELETE FROM catalogs WHERE is_page;
DROP TRIGGER keep_source ON keys;
DROP FUNCTION keep_earlier_source;
DROP TABLE earlier_sources;
DROP INDEX translations_by_locale, translations_by_state;
ALTER TABLE keys DROP COLUMN position;
ALTER TABLE catalogs DROP COLUMN is_page, DROP COLUMN translates_front_matter;

CREATE VIEW live_translations AS
SELECT c.project_id, k.catalog_id, c.path AS file, k.name, k.source, k.note, g.spelling,
       t.key_id, t.locale, t.value, t.stage, t.author, t.source_digest, t.made_for, t.edited,
       t.base, t.proposed, t.proposed_by_model, t.in_flight, t.released, t.suggestion, t.state,
       t.version, t.changed_at,
       t.state = 'approved'
           AND (t.edited OR t.value IS DISTINCT FROM t.base OR t.in_flight <> '[]') AS is_ahead
FROM catalogs c
JOIN catalog_targets g ON g.catalog_id = c.id AND NOT g.retired
JOIN keys k ON k.catalog_id = c.id AND NOT k.retired
JOIN translations t ON t.key_id = k.id AND t.locale = g.locale;
