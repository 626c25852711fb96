import { readCsv } from '../csv/read-csv.js';
import { readPain001 } from '../pain001/read-pain001.js';
import { openText } from './open-text.js';
import type { FileEntry, FileSummary } from './payment-file.js';
import { Tally } from './tally.js';

export interface PaymentFile extends AsyncIterable<FileEntry[]> {
  /** What has been read so far. The header's part is there with the first entries. */
  readonly summary: FileSummary;
}

/**
 * Reads a pain.001 or CSV file once, a few hundred payments at a time. A faulty payment is an entry with a `problem`.
 * A fault of the whole file throws a `FileRefusal`, and a wrong total shows only at the end: so make no payment
 * before the iteration is over.
 */
export function readPaymentFile(
  bytes: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
  encoding?: string,
): PaymentFile {
  const tally = new Tally();
  return {
    get summary() {
      return tally.summary;
    },
    async *[Symbol.asyncIterator]() {
      const { isXml, text, close } = await openText(bytes, encoding);
      try {
        for await (const entries of isXml ? readPain001(text, tally) : readCsv(text, tally)) {
          if (entries.length > 0) yield entries;
        }
      } finally {
        await close();
      }
      tally.close();
    },
  };
}
