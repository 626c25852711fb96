import { FileRefusal, encodingName, readPaymentFile, type Problem } from '@countersign/iso20022';
import { parseOrRefuse } from '@countersign/runtime';
import { z } from 'zod';
import { openFile } from '../../input/read-file.js';
import type { CommonOptions } from '../../options.js';
import { printResult, table } from '../../output/print.js';

const MAX_LISTED = 1_000;

/** One with no `where` is a fault of the whole file. */
type Found = Problem & { where?: string; position?: number; endToEndId?: string | undefined };

/** Reads a file as an upload would, but for what needs the bank's accounts. */
export async function checkPaymentFile(options: CommonOptions, path: string): Promise<void> {
  const { encoding } = parseOrRefuse(z.object({ encoding: encodingName.optional() }), options);
  const file = readPaymentFile(await openFile(path), encoding);
  const problems: Found[] = [];
  let rejected = 0;
  let refused = false;
  try {
    for await (const entries of file) {
      for (const { problem, where, position, endToEndId } of entries) {
        if (problem && ++rejected <= MAX_LISTED) problems.push({ where, position, endToEndId, ...problem });
      }
    }
  } catch (error) {
    if (!(error instanceof FileRefusal)) throw error;
    refused = true;
    problems.unshift(...error.faults);
  }

  const { summary } = file;
  const { messageName = 'unknown', transactions, sumsByCurrency, ignoredColumns } = summary;
  const sums = Object.entries(sumsByCurrency).map(([currency, sum]) => `${sum} ${currency}`);
  const facts = [
    ['format', messageName],
    ['payments', String(transactions)],
    ['sum', sums.join(', ') || 'none'],
    ...(ignoredColumns ? [['columns not read', ignoredColumns.join(', ')]] : []),
  ];
  const listed = problems.map(({ where = 'file', reasonCode, message }) => [where, reasonCode, message]);
  const text = [path, table(facts), verdict(refused, rejected, transactions), table(listed)];
  printResult(options, { ...summary, refused, rejected, problems }, text.join('\n').trimEnd());
  if (problems.length > 0) process.exitCode = 1;
}

function verdict(refused: boolean, rejected: number, transactions: number): string {
  if (refused) return 'The whole file would be refused:';
  if (rejected === 0) return 'No problems found.';
  return `${rejected} of ${transactions} would be rejected${rejected > MAX_LISTED ? `. The first ${MAX_LISTED}` : ''}:`;
}
