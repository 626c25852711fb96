import type { domain, generalLedger } from '@countersign/contracts';
import type { Database } from '@countersign/database';
import { selecting, unsigned } from '@countersign/domain-kit';

type LineRow = [isReversal: boolean, accountId: string, currency: string, amountMinor: string];

interface LogRow {
  correlationId: string;
  postedAt: Date | null;
  reversedAt: Date | null;
  lines: LineRow[] | null;
}

export async function findBookingLogs(
  db: Database,
  selection: domain.Selection | undefined,
): Promise<generalLedger.FinancialBookingLog[]> {
  const rows = await selecting<LogRow>(
    db,
    `SELECT correlation_id AS "correlationId", CASE WHEN digest IS NOT NULL THEN posted_at END AS "postedAt", (
       SELECT posted_at FROM entry undo WHERE undo.correlation_id = entry.correlation_id AND digest IS NULL
     ) AS "reversedAt", (
       SELECT json_agg(json_build_array(is_reversal, account_id, currency, amount::text) ORDER BY number)
       FROM line WHERE line.correlation_id = entry.correlation_id
     ) AS lines FROM entry WHERE NOT is_reversal`,
    selection,
  );
  return rows.map(({ correlationId, postedAt, reversedAt, lines }) => ({
    correlationId,
    postedAt: postedAt ?? undefined,
    reversedAt: reversedAt ?? undefined,
    posting: (lines ?? []).filter(([isReversal]) => !isReversal).map(toLine),
    reversal: (lines ?? []).filter(([isReversal]) => isReversal).map(toLine),
  }));
}

function toLine([, accountId, currency, amountMinor]: LineRow): generalLedger.Line {
  return { accountId, ...unsigned(BigInt(amountMinor), currency) };
}
