-- The session history. Unfinished translations are not here: they live in workflow state.
-- depends:

-- migrate: apply
CREATE TABLE sessions (
    id text PRIMARY KEY,
    -- Orders sessions, and pages through them.
    number bigint GENERATED ALWAYS AS IDENTITY UNIQUE,
    -- A session belongs to a project of the service, or to a working tree.
    project_id bigint REFERENCES projects ON DELETE CASCADE,
    working_tree text,
    commit text,
    options jsonb NOT NULL,
    status text NOT NULL DEFAULT 'queued',
    error jsonb,
    warnings jsonb NOT NULL DEFAULT '[]',
    continues text REFERENCES sessions ON DELETE SET NULL,
    lineage text NOT NULL,
    -- Automatic continuations after throttling or an outage that the lineage has used.
    continuations integer NOT NULL DEFAULT 0,
    engine text,
    workflow_id text NOT NULL,
    -- Oldest first. Continue-as-new and resets each add one.
    run_ids text[] NOT NULL DEFAULT '{}',
    waiting_for text,
    waiting_until timestamptz,
    current_items integer NOT NULL DEFAULT 0,
    requests integer NOT NULL DEFAULT 0,
    input_tokens bigint NOT NULL DEFAULT 0,
    output_tokens bigint NOT NULL DEFAULT 0,
    cost double precision NOT NULL DEFAULT 0,
    unpriced_requests integer NOT NULL DEFAULT 0,
    queued_at timestamptz NOT NULL DEFAULT now(),
    started_at timestamptz,
    finished_at timestamptz,
    CHECK ((project_id IS NULL) <> (working_tree IS NULL))
);

CREATE INDEX sessions_by_project ON sessions (project_id, number);
CREATE INDEX sessions_by_working_tree ON sessions (working_tree, number);
CREATE INDEX sessions_by_lineage ON sessions (lineage);
CREATE INDEX sessions_active ON sessions (number) WHERE status IN ('queued', 'running', 'waiting');

-- The items that a session found stale, and what became of each.
CREATE TABLE session_items (
    session_id text NOT NULL REFERENCES sessions ON DELETE CASCADE,
    target text NOT NULL,
    source text NOT NULL,
    locale text NOT NULL,
    status text NOT NULL,
    report jsonb NOT NULL,
    phrases integer NOT NULL DEFAULT 0,
    phrases_done integer NOT NULL DEFAULT 0,
    PRIMARY KEY (session_id, target)
);

-- migrate: rollback
DROP TABLE session_items, sessions;
