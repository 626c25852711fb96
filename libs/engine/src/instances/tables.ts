export const INSTANCE_TABLES = `
  CREATE TABLE instances (
    id uuid PRIMARY KEY,
    -- A called process has its caller as parent. Only a root has a state and an audit chain.
    root_id uuid NOT NULL,
    parent_id uuid,
    suspended boolean NOT NULL DEFAULT false,
    -- Its history is gone. The row stays as the head of its audit chain.
    purged boolean NOT NULL DEFAULT false,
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
    state json CHECK ((state IS NOT NULL) = (ended_at IS NULL AND parent_id IS NULL))
  ) WITH (fillfactor = 90);
  CREATE INDEX ON instances (id) WHERE ended_at IS NULL;
  CREATE INDEX ON instances (business_key) WHERE business_key IS NOT NULL;
  CREATE INDEX ON instances (definition_id);
  CREATE INDEX ON instances (root_id);
  CREATE INDEX ON instances (ended_at) WHERE ended_at IS NOT NULL AND parent_id IS NULL AND review IS NULL AND NOT purged;
  CREATE INDEX ON instances (parent_id) WHERE parent_id IS NOT NULL;

  -- The W3C trace context in which an instance began. It is written and read only while traces are exported.
  CREATE TABLE instance_traces (root_id uuid PRIMARY KEY, trace jsonb NOT NULL);

  -- The tokens of an instance that has many. One that has gone is kept as null, for nodes that hold an older copy.
  CREATE TABLE tokens (
    root_id uuid,
    seq integer NOT NULL,
    id integer,
    -- Empty for the token itself. Otherwise the row holds a piece of one of its lists, such as 'items 16'.
    part text,
    token json,
    PRIMARY KEY (root_id, id, part)
  );
  CREATE INDEX ON tokens (root_id, seq);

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
