import { generalLedger } from '@countersign/contracts';
import { formatMoney, positiveMoney } from '@countersign/money';
import { correlationId } from '@countersign/runtime';
import { z } from 'zod';
import { anyAccountId } from './items.js';

/** A credit is positive, a debit negative. */
export interface SignedLine {
  accountId: string;
  currency: string;
  amountMinor: bigint;
}

const { DEBIT, CREDIT } = generalLedger.Direction;

const line = z
  .object({ accountId: anyAccountId, direction: z.literal([DEBIT, CREDIT]), amount: positiveMoney })
  .transform(({ accountId, direction, amount: { minor, currency } }): SignedLine => {
    return { accountId, currency, amountMinor: direction === DEBIT ? -minor : minor };
  });

const balancedLines = z
  .array(line)
  .min(2)
  .max(1_000)
  .pipe(z.custom<SignedLine[]>().refine(isBalanced, 'debits must equal credits in each currency'));

export const journalEntry = z.object({ correlationId, lines: balancedLines });

export function unsigned(signed: bigint, currency: string): Omit<generalLedger.Line, 'accountId'> {
  return {
    direction: signed < 0n ? DEBIT : CREDIT,
    amount: formatMoney({ minor: signed < 0n ? -signed : signed, currency }),
  };
}

function isBalanced(lines: SignedLine[]): boolean {
  const net = new Map<string, bigint>();
  for (const { currency, amountMinor } of lines) net.set(currency, (net.get(currency) ?? 0n) + amountMinor);
  return [...net.values()].every((sum) => sum === 0n);
}
