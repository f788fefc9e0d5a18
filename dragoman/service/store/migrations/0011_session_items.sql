-- A session's items may share a target, and it keeps the files that it is about to replace.
-- depends:

-- migrate: apply
-- Only older builds write `target`, and they need its constraint. The report has it too.
ALTER TABLE session_items DROP CONSTRAINT session_items_pkey;
ALTER TABLE session_items ALTER COLUMN target DROP NOT NULL, ADD UNIQUE (session_id, target);
CREATE UNIQUE INDEX session_items_by_item
    ON session_items (session_id, source, locale, (report->>'target'));
-- Without a primary key, logical replication needs this.
ALTER TABLE session_items REPLICA IDENTITY FULL;

-- Translations that other items start from, as they were before the session changed them.
CREATE TABLE session_files (
    session_id text NOT NULL REFERENCES sessions ON DELETE CASCADE,
    path text NOT NULL,
    content bytea NOT NULL,
    PRIMARY KEY (session_id, path)
);

-- migrate: rollback
DROP TABLE session_files;
DROP INDEX session_items_by_item;
UPDATE session_items SET target = report->>'target';
ALTER TABLE session_items DROP CONSTRAINT session_items_session_id_target_key,
    ADD PRIMARY KEY (session_id, target), REPLICA IDENTITY DEFAULT;
