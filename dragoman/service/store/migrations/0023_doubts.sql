-- What the checks of meaning doubt, as the lockfiles have it.
-- depends:

-- migrate: apply
ALTER TABLE translations
    ADD COLUMN doubt text NOT NULL DEFAULT '',
    ADD COLUMN suggestion_doubt text NOT NULL DEFAULT '';

CREATE INDEX doubted_translations ON translations (key_id, locale) WHERE doubt <> '';

-- migrate: rollback
ALTER TABLE translations DROP COLUMN doubt, DROP COLUMN suggestion_doubt;
