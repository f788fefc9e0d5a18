-- What is known of each project's translation branch and pull request. Git remains the truth.
-- depends:

-- migrate: apply
CREATE TABLE branches (
    project_id bigint PRIMARY KEY REFERENCES projects ON DELETE CASCADE,
    snapshot jsonb,
    seen_at timestamptz NOT NULL DEFAULT '-infinity',
    pull_request_number bigint,
    -- NULL once that pull request is no longer open.
    pull_request_url text,
    coverage jsonb NOT NULL DEFAULT '[]',
    notes jsonb NOT NULL DEFAULT '{}'
);

-- migrate: rollback
DROP TABLE branches;
