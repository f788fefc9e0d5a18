-- Replies as they arrive, until their session closes. A terminated workflow records no more.
-- depends:

-- migrate: apply
CREATE TABLE replies (
    run_id text,
    activity_id text,
    session_id text NOT NULL REFERENCES sessions ON DELETE CASCADE,
    -- Not jsonb, which refuses some characters that a text may have.
    progress bytea NOT NULL,
    received_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (run_id, activity_id)
);
CREATE INDEX ON replies (session_id);

-- migrate: rollback
DROP TABLE replies;
