-- What reviewers tell one another, and the model, about one key in one language.
-- depends:

-- migrate: apply
CREATE TABLE comments (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    key_id bigint NOT NULL REFERENCES keys ON DELETE CASCADE,
    locale text NOT NULL,
    author text NOT NULL,
    text text NOT NULL,
    for_model boolean NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
);

CREATE INDEX comments_by_key ON comments (key_id, locale);

-- migrate: rollback
DROP TABLE comments;
