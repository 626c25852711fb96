import { randomUUID } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import type { CountersignClient, StatementPeriod } from '@countersign/client';
import type { UserOptions } from '../../options.js';
import { printProgress } from '../../output/print.js';
import { clientOf } from '../../system/system.js';

interface StatementOptions extends UserOptions, StatementPeriod {
  format?: 'camt.053' | 'csv';
  out?: string;
}

export default async function statement(options: StatementOptions, account: string): Promise<void> {
  const { from, to, out, json } = options;
  if (json && options.format) throw new Error('Choose --json or --format, not both.');
  const client = await clientOf(options);
  const format = options.format ?? (/\.csv$/i.test(out ?? '') ? 'csv' : 'camt.053');
  const content = json
    ? asJson(client, account, { from, to })
    : ((await client.downloadStatement(account, format, { from, to })).body ?? []);
  if (out === undefined) return pipeline(content, process.stdout, { end: false });

  // A statement that breaks off must not be taken for a whole one.
  const partial = `${out}.${randomUUID()}.partial`;
  try {
    await pipeline(content, createWriteStream(partial));
    await rename(partial, out);
  } catch (cause) {
    throw new Error(`Could not write ${out}: ${(cause as Error).message.replaceAll(partial, out)}`, {
      cause,
    });
  } finally {
    await rm(partial, { force: true });
  }
  printProgress(`Wrote ${out}.`);
}

/** One document with every page's items, though only a page is held at a time. */
async function* asJson(
  client: CountersignClient,
  account: string,
  period: StatementPeriod,
): AsyncGenerator<string> {
  let after: string | undefined;
  do {
    const { items, next, ...head } = await client.getStatement(account, { ...period, after, limit: 1_000 });
    yield `${after ? ',' : `${JSON.stringify(head).slice(0, -1)},"items":[`}${JSON.stringify(items).slice(1, -1)}`;
    after = next;
  } while (after);
  yield ']}\n';
}
