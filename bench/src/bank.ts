import { randomInt, randomUUID } from 'node:crypto';
import { CountersignClient, type NewPayment } from '@countersign/client';
import type { StackAccess } from '@countersign/local-stack';

export const LISTED_NAME = 'Example Embargoed Trading Ltd';
export const WATCHLIST = [{ id: '1', name: LISTED_NAME, aliases: [], programmes: [] }];

export const ACCOUNTS = Array.from({ length: 64 }, (_, index) => ({
  id: `BENCH-${index}`,
  name: `Benchmark Customer ${index}`,
  currency: 'EUR',
  debitableBy: ['client'],
}));
export const OPENING_BALANCE = { value: '1000000.00', currency: 'EUR' };

export async function clientOf(stack: StackAccess, user: string): Promise<CountersignClient> {
  return new CountersignClient({ urls: stack.urls, token: await stack.token(user) });
}

export async function openBank(stack: StackAccess): Promise<void> {
  const operator = await clientOf(stack, 'operator');
  await operator.replaceWatchlist('bench', WATCHLIST);
  for (const account of ACCOUNTS) {
    await operator.openAccount(account);
    await operator.deposit(account.id, { correlationId: `opening-${account.id}`, amount: OPENING_BALANCE });
  }
}

/** Between two different accounts, for up to 20 euros. */
export function randomPayment(): NewPayment {
  const from = randomInt(ACCOUNTS.length);
  const to = (from + randomInt(1, ACCOUNTS.length)) % ACCOUNTS.length;
  return {
    correlationId: randomUUID(),
    debtorAccount: `BENCH-${from}`,
    creditorAccount: `BENCH-${to}`,
    creditorName: `Benchmark Customer ${to}`,
    amount: { value: `${randomInt(1, 20)}.${randomInt(10, 100)}`, currency: 'EUR' },
    remittance: `Invoice ${randomInt(1_000_000)}`,
  };
}

/** A figure counts only if the books are right afterwards. */
export async function checkBooks(stack: StackAccess): Promise<void> {
  const { whole, breaks, checked } = await (await clientOf(stack, 'operator')).reconcile();
  if (!whole) throw new Error(`The books are wrong after the run: ${JSON.stringify(breaks.slice(0, 5))}`);
  console.log(`The books are whole, over ${checked.ended} sagas.`);
}
