import { generalLedger, type domain } from '@countersign/contracts';
import type { Database } from '@countersign/database';
import { selecting } from '@countersign/domain-kit';
import { formatMoney } from '@countersign/money';

type LineRow = [isReversal: boolean, accountId: string, currency: string, amountMinor: string];

export async function findBookingLogs(
  db: Database,
  selection: domain.Selection | undefined,
): Promise<generalLedger.FinancialBookingLog[]> {
  const rows = await selecting<{ correlation_id: string; lines: LineRow[] | null }>(
    db,
    `SELECT correlation_id, (
       SELECT json_agg(json_build_array(is_reversal, account_id, currency, amount::text) ORDER BY number)
       FROM line WHERE line.correlation_id = entry.correlation_id
     ) AS lines FROM entry WHERE NOT is_reversal`,
    selection,
  );
  return rows.map(({ correlation_id: correlationId, lines }) => ({
    correlationId,
    posting: (lines ?? []).filter(([isReversal]) => !isReversal).map(toLine),
    reversal: (lines ?? []).filter(([isReversal]) => isReversal).map(toLine),
  }));
}

export async function trialBalance(db: Database): Promise<generalLedger.CurrencyTotals[]> {
  const rows = await db.snapshot((tx) =>
    tx.query<{ currency: string; debits: string; credits: string }>(`
    SELECT currency, sum(greatest(-amount, 0)) AS debits, sum(greatest(amount, 0)) AS credits
    FROM line GROUP BY currency ORDER BY currency`),
  );
  return rows.map(({ currency, debits, credits }) => ({
    debits: formatMoney({ minor: BigInt(debits), currency }),
    credits: formatMoney({ minor: BigInt(credits), currency }),
  }));
}

function toLine([, accountId, currency, amountMinor]: LineRow): generalLedger.Line {
  const signed = BigInt(amountMinor);
  return {
    accountId,
    direction: signed < 0n ? generalLedger.Direction.DEBIT : generalLedger.Direction.CREDIT,
    amount: formatMoney({ minor: signed < 0n ? -signed : signed, currency }),
  };
}
