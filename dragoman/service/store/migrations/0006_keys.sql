-- Catalogs, their keys and translations, conflicts, and what the CDN holds.
-- depends:

-- migrate: apply
-- Whoever changes a project's keys or translations locks its row here first.
CREATE TABLE sync_states (
    project_id bigint PRIMARY KEY REFERENCES projects ON DELETE CASCADE,
    -- Grows with each sync and publication, so that a slower one notices it was overtaken.
    generation bigint NOT NULL DEFAULT 0,
    source_locale text
);

CREATE TABLE catalogs (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    project_id bigint NOT NULL REFERENCES projects ON DELETE CASCADE,
    path text NOT NULL,
    source_locale text NOT NULL,
    -- The file as last read, so that an edit can be checked while git is out of reach.
    content bytea,
    fingerprint text NOT NULL DEFAULT '',
    -- A digest of the names and plural forms of its keys.
    shape text NOT NULL DEFAULT '',
    UNIQUE (project_id, path)
);

CREATE TABLE catalog_targets (
    catalog_id bigint NOT NULL REFERENCES catalogs ON DELETE CASCADE,
    -- In lower case and with hyphens; `spelling` is the code as L10N.md gives it.
    locale text NOT NULL,
    spelling text NOT NULL,
    path text NOT NULL,
    content bytea,
    -- Of the files last compared. Empty where they have to be compared again.
    fingerprint text NOT NULL,
    problem text,
    retired boolean NOT NULL DEFAULT false,
    PRIMARY KEY (catalog_id, locale)
);

-- A text is a JSON string, or an object from plural category to string.
CREATE TABLE keys (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    catalog_id bigint NOT NULL REFERENCES catalogs ON DELETE CASCADE,
    name text NOT NULL,
    source jsonb NOT NULL,
    source_digest text NOT NULL GENERATED ALWAYS AS (left(md5(source::text), 12)) STORED,
    note text NOT NULL,
    place jsonb NOT NULL,
    nests_forms boolean NOT NULL,
    retired boolean NOT NULL DEFAULT false
);

-- A gettext key can be longer than an index entry.
CREATE UNIQUE INDEX keys_by_name ON keys (catalog_id, md5(name));

-- The columns are those of `dragoman.sync.translations.Translation`.
CREATE TABLE translations (
    key_id bigint NOT NULL REFERENCES keys ON DELETE CASCADE,
    locale text NOT NULL,
    value jsonb,
    stage text NOT NULL,
    author text NOT NULL,
    source_digest text NOT NULL,
    made_for text NOT NULL,
    edited boolean NOT NULL,
    base jsonb,
    proposed jsonb,
    proposed_by_model boolean NOT NULL,
    in_flight jsonb NOT NULL,
    released jsonb,
    suggestion jsonb,
    state text NOT NULL GENERATED ALWAYS AS (
        CASE WHEN value IS NULL OR made_for = source_digest THEN stage ELSE 'outdated' END
    ) STORED,
    version integer NOT NULL DEFAULT 1,
    changed_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (key_id, locale)
);

-- Every value that a translation had before its present one.
CREATE TABLE translation_history (
    key_id bigint NOT NULL REFERENCES keys ON DELETE CASCADE,
    locale text NOT NULL,
    version integer NOT NULL,
    value jsonb NOT NULL,
    state text NOT NULL,
    author text NOT NULL,
    changed_at timestamptz NOT NULL,
    PRIMARY KEY (key_id, locale, version)
);

-- A trigger, so that no writer can replace a value and forget the history or the version.
CREATE FUNCTION keep_translation_history() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    NEW.version := OLD.version + 1;
    IF (NEW.value, NEW.stage) IS DISTINCT FROM (OLD.value, OLD.stage)
        OR NEW.made_for NOT IN (OLD.made_for, '') THEN
        NEW.changed_at := now();
        INSERT INTO translation_history
        SELECT OLD.key_id, OLD.locale, OLD.version, OLD.value, OLD.state, OLD.author, OLD.changed_at
        WHERE OLD.value IS NOT NULL;
    END IF;
    RETURN NEW;
END
$$;

CREATE TRIGGER keep_history BEFORE UPDATE ON translations FOR EACH ROW
WHEN (
    (NEW.value, NEW.stage, NEW.made_for, NEW.source_digest)
    IS DISTINCT FROM (OLD.value, OLD.stage, OLD.made_for, OLD.source_digest)
)
EXECUTE FUNCTION keep_translation_history();

-- Open conflicts. The database's side of one is its translation; resolutions are actions.
CREATE TABLE conflicts (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    key_id bigint NOT NULL REFERENCES keys ON DELETE CASCADE,
    locale text NOT NULL,
    ancestor jsonb,
    repository jsonb NOT NULL,
    repository_changed_at timestamptz NOT NULL,
    UNIQUE (key_id, locale)
);

CREATE TABLE cdn_files (
    project_id bigint NOT NULL REFERENCES projects ON DELETE CASCADE,
    path text NOT NULL,
    -- Empty for the manifest.
    locale text NOT NULL,
    -- Empty from before a write until after it, when the store may hold either content.
    digest text NOT NULL,
    size integer NOT NULL,
    key_count integer NOT NULL,
    modified_at timestamptz NOT NULL,
    PRIMARY KEY (project_id, path)
);

-- The keys that are in use, each with its translation into every locale that is in use.
CREATE VIEW live_translations AS
SELECT c.project_id, k.catalog_id, c.path AS file, k.name, k.source, k.note, g.spelling, t.*,
       -- True until the value is merged, since a pull request may be closed instead.
       t.state = 'approved'
           AND (t.edited OR t.value IS DISTINCT FROM t.base OR t.in_flight <> '[]') AS is_ahead
FROM catalogs c
JOIN catalog_targets g ON g.catalog_id = c.id AND NOT g.retired
JOIN keys k ON k.catalog_id = c.id AND NOT k.retired
JOIN translations t ON t.key_id = k.id AND t.locale = g.locale;

-- A text as a reader sees it, without the names of plural categories.
CREATE FUNCTION plain_text(content jsonb) RETURNS text LANGUAGE sql IMMUTABLE AS $$
    SELECT CASE jsonb_typeof(content)
        WHEN 'object' THEN jsonb_path_query_array(content, '$.*')::text
        ELSE content #>> '{}'
    END
$$;

-- These are too small to be analysed by default, yet the plan of every query on keys starts here.
ALTER TABLE catalogs SET (autovacuum_analyze_threshold = 0);
ALTER TABLE catalog_targets SET (autovacuum_analyze_threshold = 0);

-- migrate: rollback
DROP VIEW live_translations;
DROP TABLE cdn_files, conflicts, translation_history, translations, keys, catalog_targets;
DROP TABLE catalogs, sync_states;
DROP FUNCTION keep_translation_history, plain_text;
