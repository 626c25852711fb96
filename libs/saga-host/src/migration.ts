import { SqlMigration } from '@countersign/database';
import { SeamTables1798761600000 } from '@countersign/seam';
import { DeclarationEntity } from './declared/declaration.entity.js';

class Sagas1798761600005 extends SqlMigration {
  readonly name = 'Sagas1798761600005';
  protected readonly sql = `
    -- This row, not Temporal, remembers a CorrelationID.
    CREATE TABLE run (
      correlation_id text COLLATE "C" PRIMARY KEY,
      saga text NOT NULL,
      initiator text NOT NULL,
      -- Of the request as it was sent.
      digest text NOT NULL,
      input jsonb NOT NULL,
      plan jsonb,
      -- The step of the BPMN process that asked for it, if one did.
      asking_step text,
      -- The W3C trace context in which it was accepted.
      trace jsonb,
      deadline_at timestamptz,
      -- The saga of the batch that it came in, if any, and its position there.
      batch_id text COLLATE "C",
      batch_position integer,
      -- The batch's workflows run it, from start_at on. Once it has left them it never returns.
      in_chunk boolean NOT NULL DEFAULT false,
      start_at timestamptz,
      status text NOT NULL DEFAULT 'processing',
      status_at timestamptz NOT NULL DEFAULT now(),
      reason text,
      retryable boolean NOT NULL DEFAULT false,
      -- The first cause for which any run of it began to unwind, or the ending that a run claimed before that.
      unwinding jsonb,
      cancel_requested_by text,
      has_conversations boolean NOT NULL DEFAULT false,
      -- Since when there has been news that the sweeper has not passed on. Reading it proves nothing: the reader may
      -- be an attempt that has timed out.
      news_at timestamptz,
      created_at timestamptz NOT NULL DEFAULT now(),
      ended_at timestamptz
    );
    CREATE INDEX unfinished_runs ON run (correlation_id) WHERE ended_at IS NULL AND NOT in_chunk;
    CREATE INDEX busy_runs ON run (saga) WHERE ended_at IS NULL AND status = 'processing' AND batch_id IS NULL;
    CREATE INDEX batch_members ON run (batch_id, batch_position) WHERE batch_id IS NOT NULL;
    CREATE INDEX batch_leavers ON run (batch_id) WHERE batch_id IS NOT NULL AND NOT in_chunk;

    CREATE TABLE conversation (
      correlation_id text COLLATE "C" REFERENCES run,
      step text COLLATE "C",
      -- The step without the number of its attempt.
      topic text NOT NULL,
      attempt integer NOT NULL,
      terms jsonb NOT NULL,
      facts_digest text NOT NULL,
      state text NOT NULL DEFAULT 'open' CHECK (state IN ('open', 'decided', 'withdrawn')),
      outcome text CHECK ((outcome IS NOT NULL) = (state = 'decided')),
      -- The decision as it arrived; outcome is what it counted as.
      decision jsonb,
      due_at timestamptz NOT NULL,
      opened_at timestamptz NOT NULL,
      closed_at timestamptz,
      PRIMARY KEY (correlation_id, step)
    );
    CREATE INDEX open_conversations ON conversation (correlation_id) WHERE state = 'open';

    -- Requests from BPMN processes that started nothing, so that a repeat gets the same answer.
    CREATE TABLE refused_request (
      correlation_id text COLLATE "C",
      step text COLLATE "C",
      reason text NOT NULL,
      detail text NOT NULL,
      refused_at timestamptz NOT NULL DEFAULT now(),
      PRIMARY KEY (correlation_id, step)
    );

    CREATE TABLE event_outbox (
      id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
      correlation_id text NOT NULL,
      saga text NOT NULL,
      initiator text NOT NULL,
      status text NOT NULL,
      reason text,
      at timestamptz NOT NULL DEFAULT now()
    ) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 5000);

    -- Positions are given after the commit, by one writer at a time, so they have no gaps and never appear late.
    CREATE TABLE event (
      position bigint PRIMARY KEY,
      correlation_id text NOT NULL,
      saga text NOT NULL,
      initiator text NOT NULL,
      status text NOT NULL,
      reason text,
      at timestamptz NOT NULL
    );

    CREATE TABLE event_publisher (published bigint NOT NULL);
    INSERT INTO event_publisher VALUES (0);

    CREATE TABLE processing (state jsonb NOT NULL);
    INSERT INTO processing VALUES ('{"paused": false}');

    CREATE TABLE declaration (
      name text PRIMARY KEY,
      owner text NOT NULL,
      plan jsonb NOT NULL,
      input_schema jsonb NOT NULL,
      startable_by text[] NOT NULL,
      declared_at timestamptz NOT NULL
    );
  `;
}

export const sagaHostSchema = {
  schema: 'saga',
  migrations: [SeamTables1798761600000, Sagas1798761600005],
  entities: [DeclarationEntity],
};
