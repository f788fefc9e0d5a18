-- Engine releases, their workers, and what they mean for a session.
-- depends:

-- migrate: apply
CREATE TABLE releases (
    build_id text PRIMARY KEY,
    -- Digests have no order of their own, so the build that ran first is the older.
    first_seen_at timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE workers (
    id text PRIMARY KEY,
    build_id text NOT NULL REFERENCES releases,
    -- A draining worker finishes its build's sessions and wants no new ones.
    is_draining boolean NOT NULL,
    expires_at timestamptz NOT NULL
);

ALTER TABLE sessions
    -- The Kubernetes Job that runs it, or is to.
    ADD COLUMN runner text,
    -- Whether a new release queued it, to finish what an older one failed.
    ADD COLUMN is_recovery boolean NOT NULL DEFAULT false,
    -- Why it was or was not continued on another release.
    ADD COLUMN recovery text;

CREATE INDEX sessions_by_workflow ON sessions (workflow_id);

-- migrate: rollback
DROP INDEX sessions_by_workflow;
ALTER TABLE sessions DROP COLUMN runner, DROP COLUMN is_recovery, DROP COLUMN recovery;
DROP TABLE workers, releases;
