export const TASK_TABLES = `
  CREATE TABLE tasks (
    id uuid PRIMARY KEY,
    root_id uuid NOT NULL,
    instance_id uuid NOT NULL,
    created_at timestamptz NOT NULL,
    due_at timestamptz,
    follow_up_at timestamptz,
    claimed_at timestamptz,
    ended_at timestamptz,
    token_id integer NOT NULL,
    priority integer NOT NULL,
    element_id text NOT NULL,
    name text,
    description text,
    category text,
    form_key text,
    assignee text,
    owner text,
    delegation text,
    candidate_users text[],
    candidate_groups text[],
    excluded_users text[],
    delete_reason text
  ) WITH (fillfactor = 90);
  CREATE INDEX ON tasks (instance_id);
  CREATE INDEX ON tasks (id) WHERE ended_at IS NULL;
  CREATE INDEX ON tasks (due_at, id) WHERE ended_at IS NULL;

  CREATE TABLE task_drafts (
    task_id uuid,
    author text,
    root_id uuid NOT NULL,
    saved_at timestamptz NOT NULL,
    variables json NOT NULL,
    PRIMARY KEY (task_id, author)
  );
  CREATE INDEX ON task_drafts (root_id);

  CREATE TABLE task_notes (
    id uuid PRIMARY KEY,
    task_id uuid NOT NULL,
    root_id uuid NOT NULL,
    kind text NOT NULL CHECK (kind IN ('comment', 'attachment')),
    author text NOT NULL,
    at timestamptz NOT NULL,
    detail json NOT NULL,
    content bytea
  );
  CREATE INDEX ON task_notes (task_id);
  CREATE INDEX ON task_notes (root_id);
`;
