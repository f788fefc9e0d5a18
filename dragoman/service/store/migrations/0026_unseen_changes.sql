-- Keeps a write from acting on what its author has not seen, and lets an import be undone.
-- depends:

-- migrate: apply
-- A conflict's id stands for what it showed, so a new text on the database's side gives a new one.
CREATE FUNCTION renumber_conflict() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE conflicts SET id = DEFAULT WHERE key_id = NEW.key_id AND locale = NEW.locale;
    RETURN NULL;
END
$$;

CREATE TRIGGER renumber_conflict AFTER UPDATE ON translations FOR EACH ROW
WHEN (
    OLD.edited AND (NEW.value, NEW.source_digest) IS DISTINCT FROM (OLD.value, OLD.source_digest)
)
EXECUTE FUNCTION renumber_conflict();

-- A project's latest import: the terms that it changed, as they were and as it left them.
CREATE TABLE glossary_imports (
    project_id bigint PRIMARY KEY REFERENCES projects ON DELETE CASCADE,
    before jsonb NOT NULL,
    after jsonb NOT NULL,
    author text NOT NULL,
    at timestamptz NOT NULL DEFAULT clock_timestamp()
);

-- Sign-ins that were ended, for as long as a copy of their cookie could be sent.
CREATE TABLE ended_sign_ins (
    hash bytea PRIMARY KEY,
    expires_at timestamptz NOT NULL
);

-- migrate: rollback
DROP TABLE ended_sign_ins, glossary_imports;
DROP FUNCTION renumber_conflict CASCADE;
