import { randomUUID } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { setTimeout } from 'node:timers/promises';
import type { Stack } from '@countersign/local-stack';
import { OPENING_BALANCE, clientOf, randomPayment } from '../bank.js';
import type { Caller } from '../callers.js';
import { residentMiB } from '../memory.js';
import { writePain001 } from './write-file.js';

export interface FileRound {
  /** Settled, from the upload's first byte. */
  perSecond: number;
  /** Of the payment service. */
  peakMiB: number;
  /** Of the single payments that were sent meanwhile. */
  singlesMs: number[];
}

const LOOK_AGAIN_MS = 100;
const BETWEEN_SINGLES_MS = 500;

export async function payFile(stack: Stack, size: number, single: Caller): Promise<FileRound> {
  const [operator, { files }] = await Promise.all([clientOf(stack, 'operator'), clientOf(stack, 'client')]);
  const id = `PAYROLL-${randomUUID().slice(0, 8)}`;
  await operator.openAccount({ id, name: 'Benchmark Customer', currency: 'EUR', debitableBy: ['client'] });
  await operator.deposit(id, { correlationId: `opening-${id}`, amount: OPENING_BALANCE });
  const path = join(stack.folder, `${id}.xml`);
  await writePain001(path, id, size);

  const { pids } = await stack.health();
  const round = { peakMiB: 0, singlesMs: [] as number[] };
  const finished = new AbortController();
  const meanwhile = (async () => {
    while (!finished.signal.aborted) {
      const sentAt = performance.now();
      await single.settle(randomPayment());
      round.singlesMs.push(performance.now() - sentAt);
      round.peakMiB = Math.max(round.peakMiB, await residentMiB([pids.payments]));
      await setTimeout(BETWEEN_SINGLES_MS);
    }
  })();

  const start = performance.now();
  const paying = (async () => {
    let file = await files.send(Readable.toWeb(createReadStream(path)) as ReadableStream<Uint8Array>);
    while (file.status === 'processing')
      file = await setTimeout(LOOK_AGAIN_MS).then(() => files.get(file.id));
    return { file, seconds: (performance.now() - start) / 1_000 };
  })().finally(() => finished.abort());
  const [{ file, seconds }] = await Promise.all([paying, meanwhile]);
  await rm(path);

  const { settled, in_review: held } = file.counts;
  if (settled + held !== size) throw new Error(`Expected all to settle or be held: ${JSON.stringify(file)}`);
  const perSecond = settled / seconds;
  console.log(
    `A file of ${size}: ${seconds.toFixed(1)} s, ${perSecond.toFixed(0)}/s, ${held} held for review, ${round.peakMiB.toFixed(0)} MiB`,
  );
  return { perSecond, ...round };
}
