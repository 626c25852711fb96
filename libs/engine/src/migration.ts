import { SqlMigration } from '@countersign/database';

/**
 * A running instance is one row: `instances.state` is the truth, so locking and loading it is one statement.
 * The other tables are written from it in the same transaction, for queries. They have no foreign keys, which would
 * make every command lock its definition's row.
 */
export class EngineTables1798761700000 extends SqlMigration {
  readonly name = 'EngineTables1798761700000';
  protected readonly sql = `
    CREATE TABLE deployments (
      id uuid PRIMARY KEY,
      name text NOT NULL,
      deployed_at timestamptz NOT NULL,
      deployed_by text,
      awaiting_approval boolean NOT NULL,
      approved_by text CHECK (approved_by <> deployed_by),
      approved_at timestamptz,
      deleted_by text
    );

    CREATE TABLE resources (
      deployment_id uuid REFERENCES deployments,
      name text,
      content bytea NOT NULL,
      PRIMARY KEY (deployment_id, name)
    );

    CREATE SEQUENCE definition_numbers;
    CREATE TABLE definitions (
      id text PRIMARY KEY,
      key text NOT NULL,
      version integer NOT NULL,
      state text NOT NULL CHECK (state IN ('awaiting-approval', 'live', 'deleted')),
      name text,
      description text,
      deployment_id uuid NOT NULL,
      resource_name text NOT NULL,
      has_start_form boolean NOT NULL,
      forms json NOT NULL,
      FOREIGN KEY (deployment_id, resource_name) REFERENCES resources
    );
    CREATE UNIQUE INDEX ON definitions (key, version) WHERE state <> 'deleted';

    -- A new version of one of these needs a second person. Only a saga starts a review.
    CREATE TABLE guarded_models (
      key text PRIMARY KEY,
      review boolean NOT NULL
    );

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

    CREATE TABLE tasks (
      id uuid PRIMARY KEY,
      root_id uuid NOT NULL,
      instance_id uuid NOT NULL,
      created_at timestamptz NOT NULL,
      due_at timestamptz,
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

    -- An open task under its assignee, or else under each candidate. Task ids sort by time.
    CREATE TABLE inbox (
      task_id uuid,
      due_at timestamptz,
      priority integer NOT NULL,
      principal text COLLATE "C",
      PRIMARY KEY (principal, task_id)
    ) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 5000);
    CREATE INDEX ON inbox (principal, due_at, task_id);
    CREATE INDEX ON inbox (principal, priority, task_id);

    CREATE TABLE jobs (
      id uuid PRIMARY KEY,
      root_id uuid NOT NULL,
      instance_id uuid NOT NULL,
      token_id integer NOT NULL,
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
      pause_ms bigint NOT NULL,
      failure text
    ) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 5000);
    CREATE INDEX ON jobs (timer, run_at) WHERE attempts_left > 0;
    CREATE INDEX ON jobs (instance_id);
    CREATE UNIQUE INDEX one_exclusive_job_at_a_time ON jobs (root_id) WHERE exclusive AND lease IS NOT NULL;

    CREATE TABLE audit_entries (
      instance_id uuid,
      at timestamptz NOT NULL,
      seq integer,
      actor text,
      hash bytea NOT NULL,
      events json NOT NULL,
      PRIMARY KEY (instance_id, seq)
    );

    CREATE TABLE refused_attempts (
      instance_id uuid NOT NULL,
      at timestamptz NOT NULL,
      actor text NOT NULL,
      attempt text NOT NULL,
      refusal text NOT NULL
    );
    CREATE INDEX ON refused_attempts (instance_id, at);

    CREATE FUNCTION refuse_rewriting_audit() RETURNS trigger LANGUAGE plpgsql AS $$
      BEGIN RAISE EXCEPTION '% is append-only', TG_TABLE_NAME; END $$;
    CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON audit_entries
      EXECUTE FUNCTION refuse_rewriting_audit();
    CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON refused_attempts
      EXECUTE FUNCTION refuse_rewriting_audit();
  `;
}
