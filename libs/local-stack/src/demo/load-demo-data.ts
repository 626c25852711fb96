import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Progress } from '../progress.js';
import type { StackAccess } from '../stack/stack-access.js';
import { DEMO_ACCOUNTS, OUTSIDE_CREDITOR, WATCHLISTED_CREDITOR } from './accounts.js';
import { waitFor } from './wait-for.js';

/** The CorrelationID of the payment that the demo data leaves in review. */
export const HELD_PAYMENT = 'demo-held';

const WATCHLIST = [
  {
    id: 'DEMO-1',
    name: WATCHLISTED_CREDITOR.creditorName,
    aliases: ['Example Embargoed Traders'],
    programmes: ['DEMO-TRADE'],
  },
  { id: 'DEMO-2', name: 'Example Sanctioned Shipping SA', programmes: ['DEMO-MARITIME'] },
  { id: 'DEMO-3', name: 'Example Frozen Holdings LLC', programmes: ['DEMO-ASSETS'] },
];

/**
 * Loads a watchlist, funded accounts, a settled payment and one in review, through the API. Each call is safe to
 * repeat, so an interrupted load is simply run again. A finished one is not, which would undo the user's changes.
 */
export async function loadDemoData(stack: StackAccess, { onProgress, signal }: Progress = {}): Promise<void> {
  const marker = join(stack.folder, 'demo-data-loaded');
  if (existsSync(marker)) return;
  onProgress?.('Loading the demo data');
  const [operator, client] = [stack.client('operator'), stack.client('client')];

  await operator.replaceWatchlist('demo', WATCHLIST);
  await Promise.all(
    Object.values(DEMO_ACCOUNTS).map(async ({ funds, ...account }) => {
      await operator.openAccount(account);
      const amount = { value: funds, currency: account.currency };
      await operator.deposit(account.id, { correlationId: `demo-funds-${account.id}`, amount });
    }),
  );

  const { id: debtorAccount, currency } = DEMO_ACCOUNTS.bakery;
  await client.pay({
    correlationId: 'demo-settled',
    debtorAccount,
    ...OUTSIDE_CREDITOR,
    amount: { value: '480.00', currency },
    remittance: 'Invoice 1041',
  });
  await client.pay({
    correlationId: HELD_PAYMENT,
    debtorAccount,
    ...WATCHLISTED_CREDITOR,
    amount: { value: '2750.00', currency },
    remittance: 'Invoice 2207, dough mixer',
  });
  await waitFor(
    'the demo case to open',
    async () => (await operator.listCases(HELD_PAYMENT)).data[0],
    signal,
  );
  await writeFile(marker, '', { mode: 0o600 });
}
