import type { Clearance, ClearanceUse } from '@countersign/client';
import type { UserOptions } from '../../options.js';
import { printResult, table } from '../../output/print.js';
import { allItems } from '../../system/all-pages.js';
import { clientOf } from '../../system/system.js';

export async function list(
  options: UserOptions & { customer?: string; state?: Clearance['state'] },
): Promise<void> {
  const { screening } = await clientOf(options);
  const { customer, state } = options;
  const all = await allItems<Clearance>((last, limit) =>
    screening.clearances({ customer, state, before: last?.id, limit }),
  );
  const rows = all.map((each) => [
    each.id,
    each.state,
    `${each.customer} to ${each.counterpartyName}`,
    `is not ${each.entryName}`,
    `until ${each.expiresAt.slice(0, 10)}`,
    `uses: ${each.uses}`,
  ]);
  printResult(options, all, table(rows) || 'There is no such clearance.');
}

export async function uses(options: UserOptions, id: string): Promise<void> {
  const { screening } = await clientOf(options);
  const all = await allItems<ClearanceUse>((last, limit) => screening.uses(id, { before: last?.id, limit }));
  const rows = all.map(({ usedAt, correlationId }) => [usedAt, correlationId]);
  printResult(options, all, table(rows) || 'It has not been used.');
}

export async function revoke(options: UserOptions & { reason: string }, id: string): Promise<void> {
  const clearance = await (await clientOf(options)).screening.revoke(id, options.reason);
  printResult(options, clearance, `Clearance ${id} is revoked.`);
}
