-- Which keys changed when, so that an edit has only its neighbours read again.
-- depends:

-- migrate: apply
CREATE TABLE changed_ranges (
    catalog_id bigint NOT NULL REFERENCES catalogs ON DELETE CASCADE,
    -- The catalog's keys whose ids, divided by 256, give this.
    range bigint NOT NULL,
    -- Empty where the keys themselves changed.
    locale text NOT NULL,
    project_id bigint NOT NULL,
    -- A project's writers take turns, so a later commit has a higher one.
    change bigint GENERATED ALWAYS AS IDENTITY,
    PRIMARY KEY (catalog_id, range, locale)
);

CREATE INDEX changed_ranges_in_order ON changed_ranges (project_id, change);
CREATE INDEX translations_doubted ON translations (locale, key_id) WHERE doubt <> '';
CREATE INDEX translations_edited ON translations (key_id) WHERE edited;

-- Triggers, so that no writer can forget it, not even one of an earlier release. The argument is
-- a query for the keys that were written. It is planned each time, as tables grow fast.
CREATE FUNCTION note_changed_ranges() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF EXISTS (SELECT FROM written) THEN
        EXECUTE format(
            'INSERT INTO changed_ranges (catalog_id, range, locale, project_id)
             SELECT catalog_id, range, locale, project_id
             FROM (SELECT DISTINCT catalog_id, id / 256 AS range, locale FROM (%s) k) r
             JOIN catalogs c ON c.id = r.catalog_id
             ON CONFLICT (catalog_id, range, locale) DO UPDATE SET change = DEFAULT',
            TG_ARGV[0]
        );
    END IF;
    RETURN NULL;
END
$$;

CREATE TRIGGER note_update AFTER UPDATE ON keys REFERENCING NEW TABLE AS written
EXECUTE FUNCTION note_changed_ranges($$SELECT catalog_id, id, '' AS locale FROM written$$);

DO $$
DECLARE
    name text;
    event text;
BEGIN
    FOREACH name IN ARRAY ARRAY['translations', 'conflicts', 'comments'] LOOP
        FOREACH event IN ARRAY ARRAY['insert', 'update', 'delete'] LOOP
            EXECUTE format(
                'CREATE TRIGGER note_%s AFTER %1$s ON %I REFERENCING %s TABLE AS written
                 EXECUTE FUNCTION note_changed_ranges(%L)',
                event, name, CASE event WHEN 'delete' THEN 'OLD' ELSE 'NEW' END,
                -- A join would read all keys for an import.
                'SELECT catalog_id, id, locale FROM keys, (SELECT DISTINCT locale FROM written) l
                 WHERE id = ANY(ARRAY(SELECT key_id FROM written))'
            );
        END LOOP;
    END LOOP;
END
$$;

-- migrate: rollback
DROP FUNCTION note_changed_ranges CASCADE;
DROP TABLE changed_ranges;
DROP INDEX translations_doubted, translations_edited;
