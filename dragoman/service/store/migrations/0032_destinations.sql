-- Feature branches, and a pull request for each language.
-- depends:

-- migrate: apply
ALTER TABLE projects
    ADD COLUMN branches text[] NOT NULL DEFAULT '{}',
    ADD COLUMN pull_requests text NOT NULL DEFAULT 'one',
    ADD COLUMN reviewers jsonb NOT NULL DEFAULT '{}';

ALTER TABLE sessions
    -- Empty for the default branch, and for a working tree.
    ADD COLUMN branch text NOT NULL DEFAULT '',
    -- When its feature branch was found merged or deleted, and the branch that took over.
    ADD COLUMN handed_over_at timestamptz,
    ADD COLUMN heir text;
CREATE INDEX sessions_by_branch ON sessions (project_id, branch, number);

ALTER TABLE branches
    ADD COLUMN name text NOT NULL DEFAULT 'dragoman/translations',
    -- Where it stood when all that could be taken from it was taken, if it had to stay.
    ADD COLUMN left_at text,
    -- The commits at which its feature branch was last found not to be merged.
    ADD COLUMN checked text,
    -- Why its feature branch has no session yet.
    ADD COLUMN waiting_for text;

-- Every translation branch but dragoman/translations. The previous release counts on `branches`
-- having one row for a project.
CREATE TABLE further_branches (
    LIKE branches INCLUDING DEFAULTS,
    PRIMARY KEY (project_id, name),
    FOREIGN KEY (project_id) REFERENCES projects ON DELETE CASCADE
);

-- By name, the commits of the locales' translation branches at the last sync.
ALTER TABLE sync_states ADD COLUMN locale_tips jsonb NOT NULL DEFAULT '{}';

-- migrate: rollback
ALTER TABLE sync_states DROP COLUMN locale_tips;
DROP TABLE further_branches;
ALTER TABLE branches
    DROP COLUMN name, DROP COLUMN left_at, DROP COLUMN checked, DROP COLUMN waiting_for;
ALTER TABLE sessions DROP COLUMN branch, DROP COLUMN handed_over_at, DROP COLUMN heir;
ALTER TABLE projects DROP COLUMN branches, DROP COLUMN pull_requests, DROP COLUMN reviewers;
