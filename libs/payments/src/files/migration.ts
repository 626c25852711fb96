import { SqlMigration } from '@countersign/database';

export class PaymentFiles1798761600007 extends SqlMigration {
  readonly name = 'PaymentFiles1798761600007';
  protected readonly sql = `
    -- An accepted file is also a run, under the same id.
    CREATE TABLE payment_file (
      id text COLLATE "C" PRIMARY KEY,
      initiator text NOT NULL,
      name text,
      state text NOT NULL DEFAULT 'receiving' CHECK (state IN ('receiving', 'accepted', 'refused')),
      -- What its sender knows it by: a pain.001's message id, a CSV file's reference, or else its content.
      identity text,
      -- Of its identity and its payments, however they were written. Their CorrelationIDs begin with it.
      digest text,
      summary jsonb,
      refusal jsonb,
      received_at timestamptz NOT NULL DEFAULT now()
    );
    CREATE UNIQUE INDEX accepted_files ON payment_file (initiator, identity) WHERE state = 'accepted';
    CREATE INDEX files_by_initiator ON payment_file (initiator, id);
    CREATE INDEX abandoned_files ON payment_file (received_at) WHERE state = 'receiving';

    CREATE TABLE file_chunk (
      file_id text COLLATE "C" REFERENCES payment_file ON DELETE CASCADE,
      number integer,
      -- The payments as they were read, until they are admitted.
      items text,
      -- From then on: each one's references, and its CorrelationID or why it has none.
      lines text CHECK ((lines IS NULL) <> (items IS NULL)),
      size integer NOT NULL,
      not_admitted integer NOT NULL DEFAULT 0,
      -- By status, those that ended in the chunk, and when the next of the others is due.
      ended jsonb NOT NULL DEFAULT '{}',
      due_at timestamptz,
      PRIMARY KEY (file_id, number)
    );
    -- They last for seconds, so compressing them would be wasted.
    ALTER TABLE file_chunk ALTER items SET STORAGE EXTERNAL;
  `;
}
