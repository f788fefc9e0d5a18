-- The translation memory, by the file that each pair comes from.
-- depends:

-- migrate: apply
-- All but uploads can be read from the repository again. Parsing it is what these rows save.
CREATE TABLE memory_files (
    -- A project or a working tree, as a session's workspace names it.
    scope text NOT NULL,
    project_id bigint REFERENCES projects ON DELETE CASCADE,
    -- In lower case and with hyphens.
    locale text NOT NULL,
    path text NOT NULL,
    -- Without its region.
    source_language text NOT NULL,
    kind text NOT NULL,
    fingerprint text NOT NULL,
    -- As `MemoryPair.guidance`. For a catalog it also applies to the translations of its keys.
    guidance text NOT NULL,
    -- Arrays of the fields of `MemoryPair`.
    pairs jsonb NOT NULL,
    read_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (scope, locale, path)
);

CREATE INDEX memory_files_by_project ON memory_files (project_id, locale);

-- migrate: rollback
DROP TABLE memory_files;
