import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { ReadFile } from '../corpus/payment-files.js';
import { failed, type Result } from './result.js';

interface Expected {
  paymentInformationBlocks: number;
  transactions: number;
  sumsByCurrency: Record<string, string>;
  declaredNbOfTxs: string;
  declaredCtrlSum: string | null;
  computedCtrlSum: string;
  nbOfTxsMatches: boolean;
  ctrlSumMatches: boolean | null;
  invalidIbans: string[];
}

/** Each file must give its true figures, be refused exactly if it declares others, and name exactly its bad IBANs. */
export function comparePain001(corpus: string, files: ReadFile[]): Result[] {
  const all = JSON.parse(readFileSync(join(corpus, 'pain001', 'expected.json'), 'utf8')) as Record<
    string,
    Expected
  >;
  return files.map(({ name, summary, entries, faults }) => {
    try {
      const expected = all[basename(name)];
      assert(expected, 'expected.json does not list it.');
      assert.equal(summary.transactions, expected.transactions);
      assert.deepEqual(summary.sumsByCurrency, expected.sumsByCurrency);
      assert.equal(
        new Set(entries.map((entry) => entry.paymentInformationId)).size,
        expected.paymentInformationBlocks,
      );

      const wrong = new Map<string, (string | null)[]>();
      if (!expected.nbOfTxsMatches)
        wrong.set('AM19', [expected.declaredNbOfTxs, String(expected.transactions)]);
      if (expected.ctrlSumMatches === false)
        wrong.set('AM16', [expected.declaredCtrlSum, expected.computedCtrlSum]);
      assert.deepEqual(
        new Map(faults.map(({ reasonCode, message }) => [reasonCode, message.match(/\d+(\.\d+)?/g)])),
        wrong,
      );

      const problems = entries.flatMap(({ problem }) => problem?.message ?? []);
      const named = problems.flatMap((message) => message.match(/[^"]+(?=" is not a valid IBAN)/g) ?? []);
      assert.deepEqual(new Set(named), new Set(expected.invalidIbans));
      const verdict =
        faults.length > 0 ? `refused (${[...wrong.keys()].join(', ')})` : `${problems.length} rejected`;
      return { name, passed: true, detail: `${summary.transactions} read, ${verdict}` };
    } catch (error) {
      return failed(name, error);
    }
  });
}
