-- Payloads too large for a workflow history, and the workflows that refer to them.
-- depends:

-- migrate: apply
CREATE TABLE payloads (
    digest text PRIMARY KEY,
    data bytea NOT NULL
);

CREATE TABLE payload_uses (
    namespace text NOT NULL,
    workflow_id text NOT NULL,
    digest text NOT NULL REFERENCES payloads,
    stored_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (namespace, workflow_id, digest)
);

CREATE INDEX payload_uses_by_digest ON payload_uses (digest);

-- migrate: rollback
DROP TABLE payload_uses, payloads;
