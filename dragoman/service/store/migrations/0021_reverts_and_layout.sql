-- Lets a sync see what people took back since the last one, and keeps a catalog's place on the CDN.
-- depends:

-- migrate: apply
-- The default branch and the translation branch at the last sync.
ALTER TABLE sync_states ADD COLUMN head text, ADD COLUMN tip text;

-- The translation branch when the latest session was started.
ALTER TABLE branches ADD COLUMN session_tip text;

ALTER TABLE catalogs
    -- Null while the catalog is not on the CDN. Empty where it is, under a name not yet recorded.
    ADD COLUMN namespace text,
    -- Whether its keys lie at the top of translations.json.
    ADD COLUMN is_root boolean NOT NULL DEFAULT false;

UPDATE catalogs c SET namespace = ''
WHERE project_id IN (SELECT project_id FROM cdn_files)
  AND EXISTS (SELECT FROM catalog_targets WHERE catalog_id = c.id AND NOT retired);

-- migrate: rollback
ALTER TABLE catalogs DROP COLUMN namespace, DROP COLUMN is_root;
ALTER TABLE branches DROP COLUMN session_tip;
ALTER TABLE sync_states DROP COLUMN head, DROP COLUMN tip;
