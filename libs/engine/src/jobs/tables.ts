export const JOB_TABLES = `
  CREATE TABLE jobs (
    id uuid PRIMARY KEY,
    root_id uuid,
    instance_id uuid,
    token_id integer,
    -- A timer that starts a process has these two instead of those three.
    definition_id text,
    turn json,
    element_id text NOT NULL,
    timer boolean NOT NULL,
    exclusive boolean NOT NULL,
    calls_handler boolean NOT NULL,
    created_at timestamptz NOT NULL,
    -- When it may next be taken: its due date, the end of its pause, or the end of its lease.
    run_at timestamptz NOT NULL,
    lease uuid,
    attempts integer NOT NULL,
    attempts_left integer NOT NULL,
    pauses_ms bigint[] NOT NULL,
    failure text,
    -- Set when an operator hands it to the executor, which takes it off the list of timers.
    moved_at timestamptz,
    suspended boolean NOT NULL,
    -- An exclusive job of a large instance, whose turn has not come.
    in_line boolean NOT NULL,
    -- Of a job for external workers, and who holds its lease.
    topic text,
    priority integer,
    worker text
  ) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 5000);
  CREATE INDEX ON jobs (timer, run_at) WHERE attempts_left > 0 AND NOT suspended AND topic IS NULL AND NOT in_line;
  CREATE INDEX ON jobs (root_id, id) WHERE in_line;
  CREATE INDEX ON jobs (topic, priority DESC, run_at) WHERE attempts_left > 0 AND NOT suspended AND topic IS NOT NULL;
  CREATE INDEX ON jobs (instance_id);
  CREATE INDEX dead_letters ON jobs (id) WHERE attempts_left = 0;
  CREATE UNIQUE INDEX one_exclusive_job_at_a_time ON jobs (root_id) WHERE exclusive AND lease IS NOT NULL;
`;
