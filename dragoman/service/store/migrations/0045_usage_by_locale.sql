-- A language's pull request shows what that language has cost.
-- depends:

-- migrate: apply
CREATE TABLE locale_usage (
    session_id text NOT NULL REFERENCES sessions ON DELETE CASCADE,
    locale text NOT NULL,
    requests integer NOT NULL,
    input_tokens bigint NOT NULL,
    output_tokens bigint NOT NULL,
    cost double precision NOT NULL,
    unpriced_requests integer NOT NULL,
    PRIMARY KEY (session_id, locale)
);

-- migrate: rollback
DROP TABLE locale_usage;
