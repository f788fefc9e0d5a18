-- A project's glossary and context, their copy at DeepL, and what analyses propose for them
-- depends:

-- migrate: apply
-- Whoever changes a project's terms or context locks its row here first.
CREATE TABLE glossaries (
    project_id bigint PRIMARY KEY REFERENCES projects ON DELETE CASCADE,
    -- New with each change, so that a worker knows when what it remembers is out of date.
    revision uuid NOT NULL DEFAULT gen_random_uuid(),
    context text NOT NULL DEFAULT ''
);

CREATE TABLE glossary_terms (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    project_id bigint NOT NULL REFERENCES projects ON DELETE CASCADE,
    source text NOT NULL,
    -- An object from locale to text.
    translations jsonb NOT NULL,
    UNIQUE (project_id, source)
);

-- The state is a `dragoman.store.deepl.DeeplCopy`.
CREATE TABLE deepl_glossaries (
    project_id bigint PRIMARY KEY REFERENCES projects ON DELETE CASCADE,
    state jsonb NOT NULL
);

CREATE TABLE proposals (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    project_id bigint NOT NULL REFERENCES projects ON DELETE CASCADE,
    kind text NOT NULL,
    text text NOT NULL,
    translations jsonb NOT NULL,
    reason text NOT NULL,
    -- The type of the job that made it.
    origin text NOT NULL,
    -- A decided proposal stays, so that it is not made again.
    decided boolean NOT NULL DEFAULT false,
    created_at timestamptz NOT NULL DEFAULT now()
);
CREATE UNIQUE INDEX proposals_by_text ON proposals (project_id, kind, md5(text));

-- The latest finished analysis of each type.
CREATE TABLE analyses (
    project_id bigint NOT NULL REFERENCES projects ON DELETE CASCADE,
    type text NOT NULL,
    message_id text NOT NULL,
    report jsonb NOT NULL,
    PRIMARY KEY (project_id, type)
);

-- A crawl that is paid for, until an analysis has made use of it.
CREATE TABLE crawls (
    project_id bigint PRIMARY KEY REFERENCES projects ON DELETE CASCADE,
    -- Identifies the website and the Firecrawl credential.
    basis text NOT NULL,
    crawl_id text NOT NULL,
    started_at timestamptz NOT NULL DEFAULT now()
);

-- migrate: rollback
DROP TABLE crawls, analyses, proposals, deepl_glossaries, glossary_terms, glossaries;
