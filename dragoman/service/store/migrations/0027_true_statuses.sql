-- Facts that the dashboard's statuses and the activity's search are computed from.
-- depends:

-- migrate: apply
-- The name of the token that asked for it.
ALTER TABLE jobs ADD COLUMN started_by text;

-- The project's model when the session was queued, which shows a retry whether it was corrected.
ALTER TABLE sessions ADD COLUMN project_model text;

-- Translated and validated, and waiting for a commit.
ALTER TABLE session_items ADD COLUMN awaits_commit boolean NOT NULL DEFAULT false;

-- When a delivery last had a wrong signature. Null once a right one has come.
ALTER TABLE projects ADD COLUMN webhook_refused_at timestamptz;

-- migrate: rollback
ALTER TABLE projects DROP COLUMN webhook_refused_at;
ALTER TABLE session_items DROP COLUMN awaits_commit;
ALTER TABLE sessions DROP COLUMN project_model;
ALTER TABLE jobs DROP COLUMN started_by;
