import { SqlMigration } from '@countersign/database';

export const AUDIT_TABLES = `
  CREATE TABLE audit_entries (
    chain uuid,
    -- Only says what a checkpoint has yet to cover. A sequence takes no lock, and may leave gaps.
    position bigserial NOT NULL UNIQUE,
    at timestamptz(3) NOT NULL,
    tag bigint NOT NULL,
    seq integer,
    hash bytea NOT NULL,
    -- What the chain is about, unless its owner knows that by its id.
    subject text,
    actor text,
    events json NOT NULL,
    PRIMARY KEY (chain, seq)
  );

  -- The three lists give the last entry of each chain that grew since the checkpoint before.
  CREATE TABLE audit_checkpoints (
    number integer PRIMARY KEY,
    at timestamptz(3) NOT NULL,
    up_to bigint NOT NULL,
    previous bytea NOT NULL,
    signature bytea NOT NULL,
    chains uuid[] NOT NULL,
    seqs integer[] NOT NULL,
    hashes bytea[] NOT NULL
  );
  CREATE INDEX ON audit_checkpoints (up_to);

  CREATE FUNCTION refuse_rewriting_audit() RETURNS trigger LANGUAGE plpgsql AS $$
    BEGIN RAISE EXCEPTION '% is append-only', TG_TABLE_NAME; END $$;
  CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON audit_entries
    EXECUTE FUNCTION refuse_rewriting_audit();
  CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON audit_checkpoints
    EXECUTE FUNCTION refuse_rewriting_audit();
`;

/** For a schema that holds nothing else. */
export class AuditTables1798761500000 extends SqlMigration {
  readonly name = 'AuditTables1798761500000';
  protected readonly sql = AUDIT_TABLES;
}
