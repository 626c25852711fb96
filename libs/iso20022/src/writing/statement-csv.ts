import type { Amount } from '@countersign/money';
import { CSV_START, csvRows } from './spreadsheet.js';
import { dayOf, type Statement, type StatementEntries } from './statement.js';

const COLUMNS = [
  'date',
  'type',
  'amount',
  'balance',
  'currency',
  'counterpartyName',
  'counterpartyAccount',
  'remittance',
  'endToEndId',
  'correlationId',
  'bookedAt',
] as const;

type Row = Partial<Record<(typeof COLUMNS)[number], string | undefined>>;

/** One table. Its first and last rows are the balances, and have no amount, so that the column adds up to the change. */
export async function* writeStatementCsv(
  statement: Statement,
  entries: StatementEntries,
): AsyncGenerator<string> {
  const write = (rows: Row[]) => csvRows(rows.map((row) => COLUMNS.map((column) => row[column])));
  const balance = (type: string, time: string, { value, currency }: Amount) =>
    write([{ date: dayOf(time), type, balance: value, currency }]);

  yield CSV_START + csvRows([COLUMNS]) + balance('opening balance', statement.from, statement.openingBalance);
  for await (const batch of entries) {
    yield write(
      batch.map(({ debtor, creditor, amount, ...entry }) => {
        const counterparty = debtor?.account === statement.account.id ? creditor : debtor;
        return {
          ...entry,
          date: dayOf(entry.bookedAt),
          type: entry.isReversal ? 'reversal' : entry.kind,
          amount: amount.value,
          balance: entry.balance.value,
          currency: amount.currency,
          counterpartyName: counterparty?.name,
          counterpartyAccount: counterparty?.account,
        };
      }),
    );
  }
  yield balance('closing balance', statement.to, statement.closingBalance);
}
