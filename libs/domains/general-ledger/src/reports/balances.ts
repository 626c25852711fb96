import type { generalLedger } from '@countersign/contracts';
import { sql, type Database } from '@countersign/database';
import { formatMoney } from '@countersign/money';

export interface LedgerAccount {
  accountId: string;
  currency: string;
}

interface Totals {
  currency: string;
  debits: string;
  credits: string;
}

const LINES_A_CHECKPOINT = 1_000;

// Sums on from each account's last checkpoint, and leaves new ones behind it. So a long past is read once, by the
// first report that needs it, and a posting pays nothing for it.
const sumUp = sql<LedgerAccount & Totals>(`
  WITH start AS (
    SELECT account_id, currency, coalesce(through, '-infinity') AS through,
      coalesce(debits, 0) AS debits, coalesce(credits, 0) AS credits
    FROM unnest($1::text[], $2::text[]) wanted(account_id, currency) LEFT JOIN LATERAL (
      SELECT through, debits, credits FROM checkpoint
      WHERE account_id = wanted.account_id AND currency = wanted.currency AND through < $3
      ORDER BY through DESC LIMIT 1
    ) latest ON true
  ), running AS (
    SELECT account_id, currency, since.* FROM start, LATERAL (
      SELECT posted_at AS through, count(*) AS lines, sum(count(*)) OVER so_far AS lines_so_far,
        start.debits + sum(sum(greatest(-amount, 0))) OVER so_far AS debits,
        start.credits + sum(sum(greatest(amount, 0))) OVER so_far AS credits
      FROM line
      WHERE account_id = start.account_id AND currency = start.currency AND posted_at > start.through AND posted_at < $3
      GROUP BY posted_at WINDOW so_far AS (ORDER BY posted_at)
    ) since
  ), kept AS (
    INSERT INTO checkpoint SELECT account_id, currency, through, debits, credits FROM running
    WHERE lines_so_far % ${LINES_A_CHECKPOINT} < lines ORDER BY 1, 2, 3 ON CONFLICT DO NOTHING
  )
  SELECT account_id COLLATE "C" AS "accountId", currency, max(debits) AS debits, max(credits) AS credits FROM (
    SELECT account_id, currency, debits, credits FROM start
    UNION ALL SELECT account_id, currency, debits, credits FROM running
  ) totals GROUP BY 1, 2 ORDER BY 1, 2`);

// Hops along the index from each account to the next, whatever the number of lines between them.
const accountsAfter = sql<LedgerAccount>(`
  WITH RECURSIVE hop AS (
    SELECT $1::text COLLATE "C" AS account_id, $2::text COLLATE "C" AS currency, NULL::timestamptz(3) AS first_posted_at
    UNION ALL
    SELECT next.* FROM hop, LATERAL (
      SELECT account_id, currency, posted_at FROM line WHERE (account_id, currency) > (hop.account_id, hop.currency)
      ORDER BY account_id, currency, posted_at LIMIT 1
    ) next
  )
  SELECT account_id AS "accountId", currency FROM hop WHERE first_posted_at < $3 LIMIT $4`);

/** `asOf` must have been sealed. */
export async function balancesOf(
  db: Database,
  accounts: LedgerAccount[],
  asOf: Date,
): Promise<generalLedger.AccountBalance[]> {
  const rows = await db.query(sumUp, [
    accounts.map(({ accountId }) => accountId),
    accounts.map(({ currency }) => currency),
    asOf,
  ]);
  return rows.map((row) => ({
    accountId: row.accountId,
    ...amountsOf(row),
    balance: formatMoney({ minor: BigInt(row.credits) - BigInt(row.debits), currency: row.currency }),
  }));
}

export function ledgerAccounts(
  db: Database,
  after: LedgerAccount,
  asOf: Date,
  limit: number,
): Promise<LedgerAccount[]> {
  return db.query(accountsAfter, [after.accountId, after.currency, asOf, limit]);
}

/** A check on the journal, so it reads every line and trusts no checkpoint. */
export async function currencyTotals(db: Database, asOf: Date): Promise<generalLedger.CurrencyTotals[]> {
  const rows = await db.snapshot((tx) =>
    tx.query<Totals>(
      `SELECT currency, sum(greatest(-amount, 0)) AS debits, sum(greatest(amount, 0)) AS credits
       FROM line WHERE posted_at < $1 GROUP BY currency ORDER BY currency`,
      [asOf],
    ),
  );
  return rows.map(amountsOf);
}

function amountsOf({ currency, debits, credits }: Totals): generalLedger.CurrencyTotals {
  return {
    debits: formatMoney({ minor: BigInt(debits), currency }),
    credits: formatMoney({ minor: BigInt(credits), currency }),
  };
}
