-- How fast requests may go out, for each credential and model that has been throttled.
-- depends:

-- migrate: apply
CREATE TABLE pacing (
    fingerprint text PRIMARY KEY,
    -- No request starts before this: the end of the cooldown, or of the gap after the last start.
    next_start timestamptz NOT NULL DEFAULT now(),
    cooldown_until timestamptz NOT NULL DEFAULT '-infinity',
    -- Seconds between the starts of two requests.
    gap double precision NOT NULL DEFAULT 0,
    -- Cooldowns in a row, with no success between them.
    strikes integer NOT NULL DEFAULT 0,
    throttled_at timestamptz NOT NULL DEFAULT now()
);

-- migrate: rollback
