-- Accounts, their projects and tokens, and the credentials of projects
-- depends:

-- migrate: apply
CREATE TABLE accounts (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name text NOT NULL UNIQUE,
    created_at timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE projects (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    account text NOT NULL REFERENCES accounts (name),
    name text NOT NULL,
    repository text NOT NULL,
    forge text NOT NULL DEFAULT 'git',
    forge_api text,
    default_branch text,
    model text,
    cdn boolean NOT NULL DEFAULT false,
    cdn_unmerged boolean NOT NULL DEFAULT false,
    automatic_sessions boolean NOT NULL DEFAULT true,
    validation_allowed boolean NOT NULL DEFAULT false,
    monthly_budget double precision,
    poll_interval integer NOT NULL DEFAULT 300,
    website text,
    -- Addresses that the instance's administrator named, which may therefore be private.
    trusted_addresses text[] NOT NULL DEFAULT '{}',
    -- The interval that the project's Temporal Schedule has, which may lag behind.
    scheduled_interval integer,
    polled_commit text,
    polled_tip text,
    repository_error text,
    created_at timestamptz NOT NULL DEFAULT now(),
    -- Set while the project is being cleaned up. The row goes last.
    deleted_at timestamptz,
    UNIQUE (account, name)
);

CREATE TABLE tokens (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    -- Null for the administrator of the whole instance.
    account text REFERENCES accounts (name),
    name text NOT NULL,
    role text NOT NULL,
    hash bytea NOT NULL UNIQUE,
    created_at timestamptz NOT NULL DEFAULT now(),
    revoked_at timestamptz
);

CREATE TABLE credentials (
    project_id bigint NOT NULL REFERENCES projects ON DELETE CASCADE,
    -- 'webhook', 'forge', or the name of a provider.
    name text NOT NULL,
    sealed bytea NOT NULL,
    PRIMARY KEY (project_id, name)
);

-- What a project spent on models outside its sessions.
CREATE TABLE spending (
    project_id bigint NOT NULL REFERENCES projects ON DELETE CASCADE,
    cost double precision NOT NULL,
    at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX spending_by_project ON spending (project_id, at);

-- migrate: rollback
DROP TABLE spending, credentials, tokens, projects, accounts;
