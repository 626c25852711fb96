import { FileRefusal, type FileEntry, type FileSummary, type Problem } from '../reading/payment-file.js';
import { readPaymentFile } from '../reading/read-payment-file.js';

export const DEBTOR = 'DE89370400440532013000';
export const CREDITOR = 'NL91ABNA0417164300';

/** Reads a whole file, whose bytes arrive `size` at a time. */
export async function read(
  content: string | Buffer,
  size = Infinity,
): Promise<{ entries: FileEntry[]; summary: FileSummary; faults: readonly Problem[] }> {
  const bytes = Buffer.from(content);
  const chunks: Buffer[] = [];
  for (let at = 0; at < bytes.length; at += size) chunks.push(bytes.subarray(at, at + size));
  const file = readPaymentFile(chunks);
  const entries: FileEntry[] = [];
  try {
    for await (const batch of file) entries.push(...batch);
  } catch (error) {
    if (!(error instanceof FileRefusal)) throw error;
    return { entries, summary: file.summary, faults: error.faults };
  }
  return { entries, summary: file.summary, faults: [] };
}
