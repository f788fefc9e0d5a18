-- What each catalog is read by, so that the editor checks a text as `dragoman check` does.
-- depends:

-- migrate: apply
ALTER TABLE catalogs
    ADD COLUMN syntax text NOT NULL DEFAULT '',
    ADD COLUMN libraries text[] NOT NULL DEFAULT '{}',
    ADD COLUMN excluded_keys text[] NOT NULL DEFAULT '{}';

-- migrate: rollback
ALTER TABLE catalogs DROP COLUMN syntax, DROP COLUMN libraries, DROP COLUMN excluded_keys;
