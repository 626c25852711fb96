export const INSTANCE_TABLES = `
  CREATE TABLE instances (
    id uuid PRIMARY KEY,
    started_at timestamptz NOT NULL,
    ended_at timestamptz,
    audit_seq integer NOT NULL,
    audit_hash bytea NOT NULL,
    definition_id text NOT NULL,
    business_key text,
    name text,
    started_by text,
    start_element text NOT NULL,
    end_element text,
    delete_reason text,
    involved text[] NOT NULL,
    review json,
    variables json NOT NULL,
    variable_types json,
    state json CHECK ((state IS NULL) <> (ended_at IS NULL))
  ) WITH (fillfactor = 90);
  CREATE INDEX ON instances (id) WHERE ended_at IS NULL;
  CREATE INDEX ON instances (business_key) WHERE business_key IS NOT NULL;
  CREATE INDEX ON instances (definition_id);

  CREATE TABLE activities (
    instance_id uuid,
    started_at timestamptz NOT NULL,
    ended_at timestamptz,
    token_id integer,
    element_id text NOT NULL,
    type text NOT NULL,
    name text,
    delete_reason text,
    PRIMARY KEY (instance_id, token_id)
  );
`;
