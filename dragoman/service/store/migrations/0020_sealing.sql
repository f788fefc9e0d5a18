-- The key that encrypts workflow payloads, and since when it has been used.
-- depends:

-- migrate: apply
CREATE TABLE sealing (
    is_only_row boolean PRIMARY KEY DEFAULT true CHECK (is_only_row),
    payload_key bytea NOT NULL,
    -- Whether DRAGOMAN_SECRET_KEY is needed to read the key.
    is_encrypted boolean NOT NULL,
    -- Null while a worker that cannot read sealed payloads is still running.
    began_at timestamptz
);

ALTER TABLE workers ADD COLUMN reads_sealed boolean NOT NULL DEFAULT false;

-- migrate: rollback
ALTER TABLE workers DROP COLUMN reads_sealed;
DROP TABLE sealing;
