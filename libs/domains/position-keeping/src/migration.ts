import { SqlMigration } from '@countersign/database';

export class PositionKeeping1798761600001 extends SqlMigration {
  readonly name = 'PositionKeeping1798761600001';
  protected readonly sql = `
    -- Amounts are in minor units. Balances are numeric, since a sum of bigints need not fit one.
    CREATE TABLE account (
      id text COLLATE "C" PRIMARY KEY,
      name text NOT NULL,
      currency text NOT NULL,
      debitable_by text[] NOT NULL DEFAULT '{}',
      -- Of the request that opened it; null for the bank's own accounts.
      digest text,
      status text NOT NULL DEFAULT 'open',
      allow_credits boolean NOT NULL DEFAULT false,
      overdraft_limit bigint NOT NULL DEFAULT 0 CHECK (overdraft_limit >= 0),
      booked numeric(38) NOT NULL DEFAULT 0,
      reserved numeric(38) NOT NULL DEFAULT 0 CHECK (reserved >= 0),
      CONSTRAINT empty_if_closed CHECK (status IN ('open', 'frozen') OR (status, booked, reserved) = ('closed', 0, 0))
    ) WITH (fillfactor = 70);
    CREATE INDEX ON account USING gin (debitable_by);
    CREATE INDEX ON account (status, id) WHERE status <> 'open';

    -- Not a constraint: a limit may be lowered below what is owed, after which the account can only recover.
    CREATE FUNCTION refuse_overdraft() RETURNS trigger LANGUAGE plpgsql AS $$
    BEGIN
      RAISE check_violation USING MESSAGE = 'An account cannot be drawn past its overdraft limit.';
    END $$;
    CREATE TRIGGER begins_within_limit AFTER INSERT ON account FOR EACH ROW
      WHEN (new.booked < new.reserved AND new.id NOT LIKE 'internal:deposits:%')
      EXECUTE FUNCTION refuse_overdraft();
    CREATE TRIGGER stays_within_limit AFTER UPDATE ON account FOR EACH ROW
      WHEN (new.booked - new.reserved < least(old.booked - old.reserved, -new.overdraft_limit)
        AND new.id NOT LIKE 'internal:deposits:%')
      EXECUTE FUNCTION refuse_overdraft();

    -- Who changed an account, with its terms afterwards.
    CREATE TABLE account_change (
      account_id text COLLATE "C" REFERENCES account,
      number integer,
      action text NOT NULL,
      actor text,
      reason text,
      at timestamptz NOT NULL,
      status text NOT NULL,
      allow_credits boolean NOT NULL,
      debitable_by text[] NOT NULL,
      overdraft_limit bigint NOT NULL,
      PRIMARY KEY (account_id, number)
    );

    -- All that was ever asked under one CorrelationID, with each answer and its time.
    CREATE TABLE reservation (
      correlation_id text COLLATE "C" PRIMARY KEY,
      digest text,
      debtor_account text COLLATE "C",
      currency text,
      amount bigint CHECK (amount > 0),
      refusal text,
      reserved_at timestamptz,
      released_at timestamptz,
      credit_account text COLLATE "C",
      booking_refusal text,
      booked_at timestamptz,
      barred_at timestamptz,
      CONSTRAINT booked_for_good
        CHECK (credit_account IS NULL OR booking_refusal IS NOT NULL OR coalesce(released_at, barred_at) IS NULL)
    ) WITH (fillfactor = 90);
  `;
}
