import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { setTimeout } from 'node:timers/promises';
import type { CountersignClient, FileLine, PaymentFile } from '@countersign/client';
import type { UserOptions } from '../../options.js';
import { printResult, table } from '../../output/print.js';
import type { Progress } from '../../output/progress.js';
import { despiteOutages } from '../../system/despite-outages.js';

export interface FollowOptions extends UserOptions {
  /** Where the pain.002 goes. "-" is standard output. */
  report?: string;
}

const LOOK_AGAIN_MS = 250;
const MAX_LISTED = 20;

/** Waits until nothing in the file is processing, and says how it stands. Exits 1 if any of it will not be paid. */
export async function followFile(
  options: FollowOptions,
  files: CountersignClient['files'],
  sent: PaymentFile,
  progress: Progress,
): Promise<void> {
  let file = sent;
  while (file.status === 'processing') {
    progress.show(progressOf(file));
    await setTimeout(LOOK_AGAIN_MS);
    file = { ...sent, ...(await despiteOutages(() => files.get(sent.id), progress)) };
  }

  const { report } = options;
  if (report !== undefined) {
    await despiteOutages(async () => {
      const { body } = await files.report(file.id);
      await pipeline(body ?? [], report === '-' ? process.stdout : createWriteStream(report));
    }, progress);
  }
  if (report !== '-') {
    const rejected = (await files.lines(file.id, { status: 'rejected', limit: MAX_LISTED })).items;
    printResult(options, { ...file, rejected }, describe(file, rejected, report));
  }
  if (file.status === 'refused' || file.counts.rejected + file.counts.blocked > 0) process.exitCode = 1;
}

function progressOf({ id, transactions, checked, counts }: PaymentFile): string {
  const done = transactions - counts.processing;
  return `File ${id}: ${checked < transactions ? `checked ${checked}` : `processed ${done}`} of ${transactions}`;
}

function describe(file: PaymentFile, rejected: FileLine[], report: string | undefined): string {
  const { id, status, counts, replayed, format } = file;
  const sums = Object.entries(file.sumsByCurrency).map(([currency, sum]) => `${sum} ${currency}`);
  const facts = [
    ['payments', `${file.transactions}${sums.length > 0 ? `, for ${sums.join(', ')}` : ''}`],
    ...Object.entries(counts).flatMap(([name, count]) =>
      count > 0 ? [[name.replace('_', ' '), `${count}`]] : [],
    ),
    ...(file.scheduledFor ? [['next due', file.scheduledFor]] : []),
    ...(file.ignoredColumns ? [['columns not read', file.ignoredColumns.join(', ')]] : []),
    ['pain.002', report ?? `countersign file ${id} --report FILE`],
  ];
  return [
    `File ${id} is ${status.replace('_', ' ')}.`,
    replayed && `It had been sent before, at ${file.receivedAt}, so nothing was paid again.`,
    replayed && format === 'csv' && 'To pay the same rows once more, give it a new --reference.',
    table(facts),
    status === 'refused' && 'Nothing in it was paid:',
    table(file.problems.map(({ reasonCode, message }) => [reasonCode, message])),
    counts.rejected > 0 &&
      `Rejected${counts.rejected > rejected.length ? ` (the first ${rejected.length})` : ''}. Once mended, send only these again:`,
    table(rejected.map(({ where, reasonCode = '', message = '' }) => [where, reasonCode, message])),
  ]
    .filter(Boolean)
    .join('\n');
}
