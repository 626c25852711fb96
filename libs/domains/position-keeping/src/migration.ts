import { SqlMigration } from '@countersign/database';

export class PositionKeeping1798761600001 extends SqlMigration {
  readonly name = 'PositionKeeping1798761600001';
  protected readonly sql = `
    -- Amounts are in minor units. Balances are numeric, since a sum of bigints need not fit one.
    CREATE TABLE account (
      id text COLLATE "C" PRIMARY KEY,
      name text NOT NULL,
      currency text NOT NULL,
      debitable_by text[] NOT NULL,
      -- Of the request that opened it; null for the bank's own accounts.
      digest text,
      booked numeric(38) NOT NULL DEFAULT 0,
      reserved numeric(38) NOT NULL DEFAULT 0 CHECK (reserved >= 0),
      opened_at timestamptz NOT NULL DEFAULT now(),
      CONSTRAINT no_overdraft CHECK (booked >= reserved OR id LIKE 'internal:deposits:%')
    ) WITH (fillfactor = 70);

    -- All that was ever asked under one CorrelationID, with each answer.
    CREATE TABLE reservation (
      correlation_id text COLLATE "C" PRIMARY KEY,
      digest text,
      debtor_account text COLLATE "C",
      currency text,
      amount bigint CHECK (amount > 0),
      refusal text,
      released boolean NOT NULL,
      credit_account text COLLATE "C",
      booking_refusal text,
      barred boolean NOT NULL,
      changed_at timestamptz NOT NULL DEFAULT now(),
      CONSTRAINT booked_for_good CHECK (credit_account IS NULL OR booking_refusal IS NOT NULL OR NOT (released OR barred))
    ) WITH (fillfactor = 90);
  `;
}
