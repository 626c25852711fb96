import type { generalLedger } from '@countersign/contracts';
import { sql, type Database } from '@countersign/database';
import { unsigned } from '@countersign/domain-kit';
import type { LedgerAccount } from './balances.js';

/** A line's place in the order of an account's entries. */
export type Place = [postedAt: Date, correlationId: string, isReversal: boolean, lineNumber: number];

type EntryRow = Omit<generalLedger.AccountEntry, 'direction' | 'amount'> & { amount: string };

const entriesAfter = sql<EntryRow>(`
  SELECT correlation_id AS "correlationId", is_reversal AS "isReversal", number AS "lineNumber", amount,
    posted_at AS "postedAt"
  FROM (
    -- The index has no more than the time, so take the page's times from it, and sort only their lines.
    SELECT * FROM line
    WHERE account_id = $1 AND currency = $2 AND posted_at >= $3 AND posted_at < $7
      AND (posted_at > $3 OR (correlation_id, is_reversal, number) > ($4, $5, $6))
    ORDER BY posted_at FETCH FIRST ($8::integer) ROWS WITH TIES
  ) page ORDER BY posted_at, correlation_id, is_reversal, number LIMIT $8`);

/** `to` must have been sealed. */
export async function entriesOf(
  db: Database,
  { accountId, currency }: LedgerAccount,
  { after, to, limit }: { after: Place; to: Date; limit: number },
): Promise<generalLedger.AccountEntry[]> {
  const rows = await db.query(entriesAfter, [accountId, currency, ...after, to, limit]);
  return rows.map((row) => ({ ...row, ...unsigned(BigInt(row.amount), currency) }));
}
