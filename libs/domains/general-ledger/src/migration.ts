import { SqlMigration } from '@countersign/database';

export class GeneralLedger1798761600003 extends SqlMigration {
  readonly name = 'GeneralLedger1798761600003';
  protected readonly sql = `
    -- A posting with no digest is a tombstone: the undo came first, and took the key that a posting would need.
    CREATE TABLE entry (
      correlation_id text COLLATE "C",
      is_reversal boolean,
      digest text,
      posted_at timestamptz(3) NOT NULL,
      PRIMARY KEY (correlation_id, is_reversal)
    );

    -- In minor units: a credit is positive, a debit negative. No row holds a balance, so no account is ever hot.
    CREATE TABLE line (
      correlation_id text COLLATE "C",
      is_reversal boolean,
      number smallint CHECK (number > 0),
      account_id text COLLATE "C" NOT NULL,
      currency text COLLATE "C" NOT NULL,
      amount bigint NOT NULL CHECK (amount <> 0),
      posted_at timestamptz(3) NOT NULL,
      PRIMARY KEY (correlation_id, is_reversal, number)
    );
    CREATE INDEX ON line (account_id, currency, posted_at);

    -- Every line before this time is committed, and none will be added.
    CREATE TABLE seal (sealed_before timestamptz(3) NOT NULL);
    CREATE UNIQUE INDEX one_seal ON seal ((true));

    -- Postings share a lock from taking their time until they commit. Sealing takes it alone, for a moment.
    CREATE FUNCTION posting_time(present timestamptz) RETURNS timestamptz LANGUAGE plpgsql AS $$
    BEGIN
      PERFORM pg_advisory_xact_lock_shared('seal'::regclass::bigint);
      RETURN greatest(
        date_trunc('milliseconds', coalesce(present, clock_timestamp())), (SELECT sealed_before FROM seal));
    END $$;

    -- Returns the time sealed. Postings queue behind it, so it soon gives up on one that is stuck.
    CREATE FUNCTION seal_before(wanted timestamptz, present timestamptz) RETURNS timestamptz
    LANGUAGE plpgsql SET lock_timeout = '2s' AS $$
    BEGIN
      IF wanted <= (SELECT sealed_before FROM seal) THEN RETURN wanted; END IF;
      PERFORM pg_advisory_xact_lock('seal'::regclass::bigint);
      -- One tick on, so as to take in all that has been posted.
      wanted := least(wanted, posting_time(present) + interval '1 millisecond');
      INSERT INTO seal VALUES (wanted) ON CONFLICT ((true)) DO UPDATE SET sealed_before = greatest(seal.sealed_before, wanted);
      RETURN wanted;
    END $$;

    -- An account's totals through a sealed time. They can all be computed again from its lines.
    CREATE TABLE checkpoint (
      account_id text COLLATE "C",
      currency text COLLATE "C",
      through timestamptz(3),
      debits numeric(38) NOT NULL,
      credits numeric(38) NOT NULL,
      PRIMARY KEY (account_id, currency, through)
    );

    -- An entry's lines come in one statement, from number 1, so none can be added to it later.
    CREATE FUNCTION check_lines() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
    BEGIN
      IF EXISTS (SELECT FROM added GROUP BY correlation_id, is_reversal, currency, posted_at HAVING sum(amount) <> 0) THEN
        RAISE check_violation USING MESSAGE = 'An entry''s debits must equal its credits in each currency.';
      END IF;
      IF EXISTS (SELECT FROM added GROUP BY correlation_id, is_reversal HAVING min(number) <> 1) THEN
        RAISE check_violation USING MESSAGE = 'The journal is append-only: an entry takes no further lines.';
      END IF;
      IF (SELECT min(posted_at) FROM added) < posting_time('epoch') THEN
        RAISE check_violation USING MESSAGE = 'The journal is append-only: a time that was reported on takes no lines.';
      END IF;
      RETURN NULL;
    END $$;
    CREATE TRIGGER sound AFTER INSERT ON line REFERENCING NEW TABLE AS added
      FOR EACH STATEMENT EXECUTE FUNCTION check_lines();

    CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
    BEGIN
      RAISE restrict_violation USING MESSAGE = 'The journal is append-only: post a reversal instead.';
    END $$;
    CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON entry EXECUTE FUNCTION refuse_change();
    CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON line EXECUTE FUNCTION refuse_change();
  `;
}
