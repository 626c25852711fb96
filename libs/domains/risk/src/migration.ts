import { SqlMigration } from '@countersign/database';

export class Risk1798761600002 extends SqlMigration {
  readonly name = 'Risk1798761600002';
  protected readonly sql = `
    -- The highest version is in force. Its figures are in major units of the payment's currency.
    CREATE TABLE rule_set (
      version integer PRIMARY KEY,
      refer_from bigint NOT NULL CHECK (refer_from >= 0),
      daily_limit bigint NOT NULL CHECK (daily_limit >= 0),
      set_at timestamptz NOT NULL DEFAULT now()
    );
    INSERT INTO rule_set VALUES (1, 10000, 1000000);

    -- A row with no digest is a tombstone: the undo came first.
    CREATE TABLE assessment (
      correlation_id text COLLATE "C" PRIMARY KEY,
      digest text,
      usage_key text COLLATE "C",
      amount bigint CHECK (amount > 0),
      verdict text CHECK (verdict IN ('pass', 'refer', 'refuse')),
      rule text,
      explanation text,
      rules_version integer,
      given_back boolean NOT NULL
    );

    -- The key is the day in UTC, the currency and the account; used is in minor units.
    CREATE TABLE daily_usage (
      key text COLLATE "C" PRIMARY KEY,
      used numeric(38) NOT NULL CHECK (used >= 0)
    ) WITH (fillfactor = 70);
  `;
}
