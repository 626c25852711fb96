import { pipeline } from 'node:stream/promises';
import type { HitQuery, StoppedHit } from '@countersign/client';
import { allItems } from '../../system/all-pages.js';
import { printResult, type CommonOptions } from '../../output/print.js';
import { requireStack } from '../../system/system.js';

export default async function hits(options: CommonOptions & HitQuery & { as: string }): Promise<void> {
  const { screening } = (await requireStack(options)).client(options.as);
  const query = { from: options.from, to: options.to, decision: options.decision };
  if (options.json) {
    const all = await allItems<StoppedHit>((last, limit) =>
      screening.hits({ ...query, after: last?.correlationId, limit }),
    );
    printResult(options, all, '');
    return;
  }
  const { body } = await screening.exportHits(query);
  if (body) await pipeline(body, process.stdout, { end: false });
}
