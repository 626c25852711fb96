import type { screening } from '@countersign/contracts';
import { Refusal } from '@countersign/runtime';

/** Of one import. OFAC's SDN.XML is the largest file that is published. */
export const LIST_LIMITS = { files: 20, bytes: 64_000_000 };

export interface ListFile {
  name: string;
  content: Uint8Array;
}

export interface TextFile {
  name: string;
  text: string;
}

/** One source's list, read from its files. */
export interface ReadList {
  source: string;
  entries: screening.WatchlistEntry[];
  publishedOn?: string | undefined;
  /** What whoever imports it should know, though it does not stop the import. */
  warnings: string[];
}

export function refuse({ name }: { name: string }, message: string): never {
  throw Refusal.ofField('invalid', name, message);
}

/** Few enough characters to parse between two turns of the event loop. */
export const SLICE_LENGTH = 64 * 1024;
