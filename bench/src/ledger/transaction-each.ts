import pg from 'pg';
import { ACCOUNT_IDS, OVERDRAFT_MINOR, type Books } from './posting.js';

// The usual ledger: a balance on each account's row, and a transaction for each posting. At its best, that is one
// prepared call with no round trip while a row is locked, and it takes its locks last and in order.
const SCHEMA = `
  CREATE TABLE account (id text COLLATE "C" PRIMARY KEY, balance bigint NOT NULL CHECK (balance >= -${OVERDRAFT_MINOR}))
    WITH (fillfactor = 70);
  CREATE TABLE line (
    correlation_id text COLLATE "C", number smallint, account_id text COLLATE "C" NOT NULL, amount bigint NOT NULL,
    posted_at timestamptz NOT NULL DEFAULT now(), PRIMARY KEY (correlation_id, number));
  CREATE INDEX ON line (account_id, posted_at);
  CREATE FUNCTION post(key text, debtor text, creditor text, minor bigint) RETURNS void LANGUAGE plpgsql AS $$
  BEGIN
    INSERT INTO line VALUES (key, 1, debtor, -minor), (key, 2, creditor, minor) ON CONFLICT DO NOTHING;
    IF NOT found THEN RETURN; END IF;
    IF debtor < creditor COLLATE "C" THEN
      UPDATE account SET balance = balance - minor WHERE id = debtor;
      UPDATE account SET balance = balance + minor WHERE id = creditor;
    ELSE
      UPDATE account SET balance = balance + minor WHERE id = creditor;
      UPDATE account SET balance = balance - minor WHERE id = debtor;
    END IF;
  END $$`;

const POST = { name: 'post', text: 'SELECT post($1, $2, $3, $4)' };

const BALANCES = `
  SELECT id, balance, coalesce(posted, 0) AS posted FROM account
  LEFT JOIN (SELECT account_id AS id, sum(amount) AS posted FROM line GROUP BY 1) lines USING (id)`;

/** A pool's `end` does not wait for its connections to close, so a server that stops next may cut them. */
function openPool(config: pg.PoolConfig): pg.Pool {
  return new pg.Pool(config).on('error', () => undefined);
}

export class TransactionEach implements Books {
  private constructor(private pool: pg.Pool) {}

  static async open(connectionString: string): Promise<TransactionEach> {
    const pool = openPool({ connectionString });
    await pool.query(SCHEMA);
    await pool.query('INSERT INTO account SELECT unnest($1::text[]), 0', [ACCOUNT_IDS]);
    return new TransactionEach(pool);
  }

  async resizePool(max: number): Promise<void> {
    const { connectionString } = this.pool.options;
    await this.pool.end();
    this.pool = openPool({ connectionString, max });
  }

  post: Books['post'] = async (postings) => {
    await Promise.all(
      postings.map(({ correlationId, from, to, minor }) =>
        this.pool.query(POST, [correlationId, from, to, minor]),
      ),
    );
  };

  async balances(): Promise<Map<string, bigint>> {
    const { rows } = await this.pool.query<Record<'id' | 'balance' | 'posted', string>>(BALANCES);
    const wrong = rows.find(({ balance, posted }) => balance !== posted);
    if (wrong) throw new Error(`The peer's balance of ${wrong.id} differs from its lines.`);
    return new Map(rows.map(({ id, balance }) => [id, BigInt(balance)]));
  }

  close(): Promise<void> {
    return this.pool.end();
  }
}
