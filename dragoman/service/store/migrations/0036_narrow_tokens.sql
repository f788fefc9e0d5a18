-- Tokens that are limited to projects or languages, or that expire. Null means no limit.
-- depends:

-- migrate: apply
ALTER TABLE tokens
    -- Not names, or a token would reach a later project that takes a deleted one's name.
    ADD COLUMN project_ids bigint[],
    ADD COLUMN locales text[],
    ADD COLUMN expires_at timestamptz;

-- migrate: rollback
ALTER TABLE tokens DROP COLUMN project_ids, DROP COLUMN locales, DROP COLUMN expires_at;
