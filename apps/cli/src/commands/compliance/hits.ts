import { pipeline } from 'node:stream/promises';
import type { HitQuery, StoppedHit } from '@countersign/client';
import type { CommonOptions } from '../../options.js';
import { printResult } from '../../output/print.js';
import { allItems } from '../../system/all-pages.js';
import { clientOf } from '../../system/system.js';

export default async function hits(options: CommonOptions & HitQuery & { as: string }): Promise<void> {
  const { screening } = await clientOf(options);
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
