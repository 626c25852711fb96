import { SqlMigration } from '@countersign/database';

/** Each side lists this among its own migrations, so that messages commit together with their causes and effects. */
export class SeamTables1798761600000 extends SqlMigration {
  readonly name = 'SeamTables1798761600000';
  protected readonly sql = `
    CREATE TABLE seam_outbox (
      id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
      correlation_id text NOT NULL,
      envelope bytea NOT NULL,
      created_at timestamptz NOT NULL DEFAULT now()
    ) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 5000);

    -- Taken by a broker, and not yet known to have been handled by the other side.
    CREATE TABLE seam_in_flight (
      id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
      correlation_id text NOT NULL,
      envelope bytea NOT NULL,
      sent_at timestamptz NOT NULL DEFAULT now()
    );

    CREATE TABLE seam_inbox (
      message_id uuid PRIMARY KEY,
      received_at timestamptz NOT NULL DEFAULT now()
    );
    CREATE INDEX ON seam_inbox (received_at);

    CREATE TABLE seam_parked (
      id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
      digest bytea NOT NULL UNIQUE,
      record bytea NOT NULL,
      cause text NOT NULL,
      state text NOT NULL DEFAULT 'parked' CHECK (state IN ('parked', 'replayed', 'discarded')),
      parked_at timestamptz NOT NULL DEFAULT now()
    );
    CREATE INDEX ON seam_parked (state, id);

    CREATE TABLE seam_parked_audit (
      id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
      parked_id bigint NOT NULL REFERENCES seam_parked,
      action text NOT NULL CHECK (action IN ('replayed', 'replay-failed', 'discarded')),
      actor text NOT NULL,
      note text,
      at timestamptz NOT NULL DEFAULT now()
    );
    CREATE INDEX ON seam_parked_audit (parked_id);

    CREATE TABLE seam_alert (
      id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
      kind text NOT NULL,
      correlation_id text,
      step text,
      detail text NOT NULL,
      raised_at timestamptz NOT NULL DEFAULT now()
    );
    CREATE UNIQUE INDEX ON seam_alert (kind, correlation_id, step, md5(detail));
  `;
}
