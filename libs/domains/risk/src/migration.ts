import { SqlMigration } from '@countersign/database';

export class Risk1798761600002 extends SqlMigration {
  readonly name = 'Risk1798761600002';
  protected readonly sql = `
    -- The highest version is in force. None is ever changed, since verdicts refer to them.
    CREATE TABLE rule_set (
      version integer PRIMARY KEY,
      rules jsonb NOT NULL,
      comment text NOT NULL,
      set_by text NOT NULL,
      set_at timestamptz NOT NULL
    );
    INSERT INTO rule_set VALUES (1, '[
      {"id": "large-payment", "kind": "large-payment", "action": "refer", "amount": "10000"},
      {"id": "daily-limit", "kind": "daily-limit", "action": "refuse", "amount": "1000000"}
    ]', 'The rules of a new installation', 'countersign', now());

    -- A row with no verdict is a tombstone: the undo came first. The payee is a digest of both accounts.
    CREATE TABLE assessment (
      correlation_id text COLLATE "C" PRIMARY KEY,
      debtor_account text COLLATE "C",
      payee text COLLATE "C",
      usage_key text COLLATE "C",
      amount bigint CHECK (amount > 0),
      verdict text CHECK (verdict IN ('pass', 'refer', 'refuse')),
      rule text,
      explanation text,
      refusal_code text,
      rules_version integer,
      assessed_at timestamptz,
      approved boolean,
      given_back_at timestamptz
    );
    -- Both are kept whatever the rules are, so that a new rule knows the past.
    CREATE INDEX counted ON assessment (debtor_account, assessed_at)
      WHERE verdict <> 'refuse' AND given_back_at IS NULL;
    CREATE INDEX paid ON assessment (payee, assessed_at)
      WHERE (verdict = 'pass' OR approved) AND given_back_at IS NULL;

    -- The key is the bank's day, the currency and the account; used is in minor units.
    CREATE TABLE daily_usage (
      key text COLLATE "C" PRIMARY KEY,
      used numeric(38) NOT NULL CHECK (used >= 0)
    ) WITH (fillfactor = 70);
  `;
}
