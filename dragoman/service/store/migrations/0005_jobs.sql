-- Jobs, their messages, and the activity log
-- depends:

-- migrate: apply
CREATE TABLE jobs (
    id text PRIMARY KEY,
    number bigint GENERATED ALWAYS AS IDENTITY,
    project_id bigint NOT NULL REFERENCES projects ON DELETE CASCADE,
    type text NOT NULL,
    trigger text NOT NULL,
    status text NOT NULL DEFAULT 'queued',
    pull_request boolean NOT NULL DEFAULT false,
    -- The session that the job waits for, and how that stood when the job last heard of it.
    session_id text,
    session_status text,
    created_at timestamptz NOT NULL DEFAULT now(),
    finished_at timestamptz
);
CREATE INDEX jobs_by_project ON jobs (project_id, number);
CREATE INDEX unfinished_jobs ON jobs (project_id) WHERE finished_at IS NULL;

CREATE TABLE messages (
    id text PRIMARY KEY,
    number bigint GENERATED ALWAYS AS IDENTITY,
    job_id text NOT NULL REFERENCES jobs ON DELETE CASCADE,
    type text NOT NULL,
    locale text,
    -- The message that this one follows from.
    producer text,
    status text NOT NULL DEFAULT 'queued',
    attempts integer NOT NULL DEFAULT 0,
    error_kind text,
    error_message text,
    started_at timestamptz,
    finished_at timestamptz
);
CREATE INDEX messages_by_job ON messages (job_id, number);

-- Webhook deliveries that were accepted, so that a repeat starts nothing.
CREATE TABLE deliveries (
    project_id bigint NOT NULL REFERENCES projects ON DELETE CASCADE,
    id text NOT NULL,
    PRIMARY KEY (project_id, id)
);

CREATE TABLE activity (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    project_id bigint NOT NULL REFERENCES projects ON DELETE CASCADE,
    job_id text REFERENCES jobs ON DELETE CASCADE,
    message_id text,
    session_id text,
    action text NOT NULL,
    details jsonb NOT NULL,
    -- The same for a repeat of the same step, which is then not recorded twice.
    occurrence text UNIQUE,
    at timestamptz NOT NULL DEFAULT clock_timestamp()
);
CREATE INDEX activity_by_project ON activity (project_id, id);
CREATE INDEX activity_by_job ON activity (job_id, id) WHERE job_id IS NOT NULL;
CREATE INDEX activity_by_session ON activity (session_id, id) WHERE session_id IS NOT NULL;

-- migrate: rollback
DROP TABLE activity, deliveries, messages, jobs;
