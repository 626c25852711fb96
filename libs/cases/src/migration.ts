import { SqlMigration } from '@countersign/database';

export class CaseTables1798761800000 extends SqlMigration {
  readonly name = 'CaseTables1798761800000';
  protected readonly sql = `
    -- One conversation that a saga began. A withdrawal that overtook its request leaves a row with no instance.
    CREATE TABLE cases (
      correlation_id text,
      step text,
      instance_id uuid UNIQUE,
      request_digest text,
      model text,
      facts_json text,
      required_people bigint,
      arbiter_group text,
      due_at timestamptz,
      -- The names and the account that it is about.
      parties text[],
      outcome text,
      withdrawal_reason text,
      withdrawn_at timestamptz,
      state text NOT NULL GENERATED ALWAYS AS (
        CASE WHEN outcome IS NOT NULL THEN 'decided' WHEN withdrawn_at IS NOT NULL THEN 'withdrawn' ELSE 'open' END
      ) STORED,
      PRIMARY KEY (correlation_id, step)
    );
    CREATE INDEX ON cases (instance_id) WHERE state = 'open';
    CREATE INDEX ON cases USING gin (parties) WHERE outcome <> 'none';

    -- A saga that a send task started.
    CREATE TABLE saga_requests (
      correlation_id text PRIMARY KEY,
      root_id uuid NOT NULL,
      key text NOT NULL
    );

    CREATE TABLE saga_endings (
      correlation_id text PRIMARY KEY,
      status text NOT NULL,
      reason text,
      counted_steps text[] NOT NULL,
      ended_at timestamptz NOT NULL
    );
  `;
}
