import { generalLedger as contract, type Service } from '@countersign/contracts';
import { gather, type Database } from '@countersign/database';
import { answerEach, anyAccountId, done } from '@countersign/domain-kit';
import { positiveMoney } from '@countersign/money';
import { correlationId } from '@countersign/runtime';
import { z } from 'zod';
import { applyCommands, type Command, type SignedLine } from './journal.js';
import { GeneralLedger1798761600003 } from './migration.js';
import { findBookingLogs, trialBalance } from './reports.js';

export const generalLedgerSchema = { schema: 'general_ledger', migrations: [GeneralLedger1798761600003] };

const { DEBIT, CREDIT } = contract.Direction;

const line = z
  .object({ accountId: anyAccountId, direction: z.literal([DEBIT, CREDIT]), amount: positiveMoney })
  .transform(({ accountId, direction, amount: { minor, currency } }): SignedLine => {
    return { accountId, currency, amountMinor: direction === DEBIT ? -minor : minor };
  });

const journalEntry = z.object({
  correlationId,
  lines: z
    .array(line)
    .min(2)
    .max(1_000)
    .pipe(z.custom<SignedLine[]>().refine(isBalanced, 'debits must equal credits in each currency')),
});

export function generalLedger(db: Database): Service<contract.GeneralLedgerServiceDefinition> {
  const apply = gather(
    (command: Command) => command.correlationId,
    (commands) => db.contendedTransaction((tx) => applyCommands(tx, commands)),
  );

  return {
    captureFinancialBookingLog: async ({ entries }) => ({
      outcomes: await answerEach(entries, journalEntry, done, (entry) => apply({ kind: 'post', ...entry })),
    }),
    controlFinancialBookingLog: async ({ correlationIds }) => ({
      outcomes: await answerEach(correlationIds, correlationId, done, (id) =>
        apply({ kind: 'reverse', correlationId: id }),
      ),
    }),
    retrieveFinancialBookingLog: async ({ selection }) => ({ logs: await findBookingLogs(db, selection) }),
    retrieveTrialBalance: async () => ({ totals: await trialBalance(db) }),
  };
}

function isBalanced(lines: SignedLine[]): boolean {
  const net = new Map<string, bigint>();
  for (const { currency, amountMinor } of lines) net.set(currency, (net.get(currency) ?? 0n) + amountMinor);
  return [...net.values()].every((sum) => sum === 0n);
}
