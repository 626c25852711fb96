import { SqlMigration } from '@countersign/database';

export class GeneralLedger1798761600003 extends SqlMigration {
  readonly name = 'GeneralLedger1798761600003';
  protected readonly sql = `
    -- A posting with no digest is a tombstone: the undo came first, and took the key that a posting would need.
    CREATE TABLE entry (
      correlation_id text COLLATE "C",
      is_reversal boolean,
      digest text,
      posted_at timestamptz NOT NULL DEFAULT now(),
      PRIMARY KEY (correlation_id, is_reversal)
    );

    -- In minor units: a credit is positive, a debit negative. No row holds a balance, so no account is ever hot.
    CREATE TABLE line (
      correlation_id text COLLATE "C",
      is_reversal boolean,
      number smallint CHECK (number > 0),
      account_id text COLLATE "C" NOT NULL,
      currency text NOT NULL,
      amount bigint NOT NULL CHECK (amount <> 0),
      PRIMARY KEY (correlation_id, is_reversal, number),
      FOREIGN KEY (correlation_id, is_reversal) REFERENCES entry
    );

    -- An entry's lines come in one statement, from number 1, so none can be added to it later.
    CREATE FUNCTION require_balance() RETURNS trigger LANGUAGE plpgsql AS $$
    BEGIN
      IF EXISTS (SELECT FROM added GROUP BY correlation_id, is_reversal, currency HAVING sum(amount) <> 0) THEN
        RAISE check_violation USING MESSAGE = 'An entry''s debits must equal its credits in each currency.';
      END IF;
      IF EXISTS (SELECT FROM added GROUP BY correlation_id, is_reversal HAVING min(number) <> 1) THEN
        RAISE check_violation USING MESSAGE = 'The journal is append-only: an entry takes no further lines.';
      END IF;
      RETURN NULL;
    END $$;
    CREATE TRIGGER balanced AFTER INSERT ON line REFERENCING NEW TABLE AS added
      FOR EACH STATEMENT EXECUTE FUNCTION require_balance();

    CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
    BEGIN
      RAISE restrict_violation USING MESSAGE = 'The journal is append-only: post a reversal instead.';
    END $$;
    CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON entry EXECUTE FUNCTION refuse_change();
    CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON line EXECUTE FUNCTION refuse_change();
  `;
}
