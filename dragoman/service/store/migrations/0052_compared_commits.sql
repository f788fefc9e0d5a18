-- When a target was last compared: a sync passes over a missing, empty or broken catalog.
-- depends:

-- migrate: apply
ALTER TABLE catalog_targets ADD COLUMN compared_head text, ADD COLUMN compared_tips jsonb;

-- migrate: rollback
ALTER TABLE catalog_targets DROP COLUMN compared_head, DROP COLUMN compared_tips;
