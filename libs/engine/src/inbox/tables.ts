export const INBOX_TABLES = `
  -- An open task under its assignee, or else under each candidate. Task ids sort by time.
  CREATE TABLE inbox (
    task_id uuid,
    due_at timestamptz,
    priority integer NOT NULL,
    principal text COLLATE "C",
    lane text COLLATE "C",
    counterparty text,
    amount numeric,
    currency text,
    barred text[],
    words tsvector,
    PRIMARY KEY (principal, task_id)
  ) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 5000);
  CREATE INDEX ON inbox (principal, due_at, task_id);
  CREATE INDEX ON inbox (principal, priority, task_id);
  CREATE INDEX ON inbox (lane, task_id);
  CREATE INDEX ON inbox (lane, due_at, task_id);
  CREATE INDEX ON inbox (lane, priority DESC, task_id);
  CREATE INDEX ON inbox (lane, amount DESC NULLS LAST, task_id);
  -- Every search reads the whole pending list.
  CREATE INDEX ON inbox USING gin (words) WITH (gin_pending_list_limit = 256);

  -- Those who have opened the console, as their token then described them.
  CREATE TABLE people (
    subject text PRIMARY KEY,
    name text,
    roles text[] NOT NULL,
    seen_at timestamptz NOT NULL
  );
`;
