export const EVENT_TABLES = `
  -- Who waits for which message, signal or change of a record. One with no instance starts a process.
  CREATE TABLE subscriptions (
    id uuid PRIMARY KEY,
    created_at timestamptz NOT NULL,
    root_id uuid,
    instance_id uuid,
    kind text NOT NULL,
    name text NOT NULL,
    element_id text NOT NULL,
    execution_id text,
    definition_id text
  ) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 5000);
  CREATE INDEX ON subscriptions (kind, name, root_id);
  CREATE INDEX ON subscriptions (instance_id);

  -- The version of each model whose start events are waited for.
  CREATE TABLE armed_definitions (
    key text PRIMARY KEY,
    definition_id text NOT NULL
  );
`;
