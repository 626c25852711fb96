import { createReadStream } from 'node:fs';
import { join } from 'node:path';
import {
  FileRefusal,
  readPaymentFile,
  type FileEntry,
  type FileSummary,
  type Problem,
} from '@countersign/iso20022';
import { filesOf } from './files.js';

export interface ReadFile {
  name: string;
  summary: FileSummary;
  entries: FileEntry[];
  /** Of the whole file. */
  faults: readonly Problem[];
}

export function readPaymentFiles(corpus: string): Promise<ReadFile[]> {
  return Promise.all(
    filesOf(corpus, 'pain001', /\.xml$/).map(async (name) => {
      const file = readPaymentFile(createReadStream(join(corpus, name)));
      const entries: FileEntry[] = [];
      let faults: readonly Problem[] = [];
      try {
        for await (const batch of file) entries.push(...batch);
      } catch (error) {
        if (!(error instanceof FileRefusal)) throw error;
        faults = error.faults;
      }
      return { name, summary: file.summary, entries, faults };
    }),
  );
}
