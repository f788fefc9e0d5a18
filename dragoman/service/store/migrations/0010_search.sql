-- A search finds plural forms by their text, not by their JSON with its quotes and escapes.
-- depends:

-- migrate: apply
-- A function of its own, since a subquery would keep `plain_text` from being inlined.
CREATE FUNCTION joined_forms(forms jsonb) RETURNS text LANGUAGE sql IMMUTABLE AS $$
    SELECT string_agg(value, E'\n') FROM jsonb_each_text(forms)
$$;

CREATE OR REPLACE FUNCTION plain_text(content jsonb) RETURNS text LANGUAGE sql IMMUTABLE AS $$
    SELECT CASE jsonb_typeof(content)
        WHEN 'object' THEN joined_forms(content)
        ELSE content #>> '{}'
    END
$$;

-- migrate: rollback
CREATE OR REPLACE FUNCTION plain_text(content jsonb) RETURNS text LANGUAGE sql IMMUTABLE AS $$
    SELECT CASE jsonb_typeof(content)
        WHEN 'object' THEN jsonb_path_query_array(content, '$.*')::text
        ELSE content #>> '{}'
    END
$$;
DROP FUNCTION joined_forms;
