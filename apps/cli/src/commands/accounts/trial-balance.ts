import type { UserOptions } from '../../options.js';
import { printResult, table } from '../../output/print.js';
import { allPages } from '../../system/all-pages.js';
import { clientOf } from '../../system/system.js';

export default async function trialBalance(options: UserOptions & { asOf?: string }): Promise<void> {
  const { accounts } = await clientOf(options);
  const first = await accounts.trialBalance({ asOf: options.asOf, limit: 1_000 });
  const { asOf, totals } = first;
  const items = await allPages(async (after) =>
    after ? accounts.trialBalance({ asOf, after, limit: 1_000 }) : first,
  );
  const balanced = totals.every(({ debits, credits }) => debits.value === credits.value);

  const rows = [
    ['Account', 'Currency', 'Debits', 'Credits', 'Balance'],
    ...items.map(({ accountId, debits, credits, balance }) => [
      accountId,
      balance.currency,
      debits.value,
      credits.value,
      balance.value,
    ]),
    ...totals.map(({ debits, credits }) => ['Total', debits.currency, debits.value, credits.value]),
  ];
  const verdict = `Debits ${balanced ? 'equal' : 'do NOT equal'} credits in the entries before ${asOf}.`;
  printResult(options, { asOf, balanced, totals, items }, `${table(rows)}\n\n${verdict}`);
  if (!balanced) process.exitCode = 1;
}
