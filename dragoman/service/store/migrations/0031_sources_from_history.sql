-- What outdated text was written for, where no sync saw that source and git's history has it.
-- depends:

-- migrate: apply
CREATE TABLE sources_from_history (
    key_id bigint NOT NULL REFERENCES keys ON DELETE CASCADE,
    locale text NOT NULL,
    -- The row holds for as long as the translation has these.
    value jsonb NOT NULL,
    made_for text NOT NULL,
    -- Null where history does not have it either, so that it is not searched again.
    source jsonb,
    PRIMARY KEY (key_id, locale)
);

-- migrate: rollback
DROP TABLE sources_from_history;
