-- Lets a sync tell which source each text was written for when keys move and a target does not.
-- depends:

-- migrate: apply
ALTER TABLE catalog_targets
    -- The file on the default branch, where that is not the same as `content`.
    ADD COLUMN merged_content bytea,
    -- The digest of the default branch's lockfile, and one that stands in for it until it changes.
    ADD COLUMN lockfile_digest text NOT NULL DEFAULT '',
    ADD COLUMN lockfile bytea;

-- migrate: rollback
ALTER TABLE catalog_targets
    DROP COLUMN merged_content, DROP COLUMN lockfile_digest, DROP COLUMN lockfile;
