import { SqlMigration } from '@countersign/database';

export class Operations1798761600020 extends SqlMigration {
  readonly name = 'Operations1798761600020';
  protected readonly sql = `
    -- How many payments ended in each minute, so that a chart costs the same however many there were.
    CREATE TABLE payment_tally (
      minute timestamptz,
      status text,
      -- Of the time from acceptance to ending. It is -1 for a payment that waited for people or for its file.
      latency_band smallint,
      payments bigint NOT NULL,
      PRIMARY KEY (minute, status, latency_band)
    );

    -- The position of the last event that has been counted.
    CREATE TABLE payment_tally_cursor (position bigint NOT NULL);
    INSERT INTO payment_tally_cursor VALUES (0);

    CREATE TABLE last_reconciliation (
      only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
      started_at timestamptz NOT NULL,
      ended_at timestamptz NOT NULL,
      run_by text NOT NULL,
      result jsonb NOT NULL
    );
  `;
}
