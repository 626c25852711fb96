import type { screening } from '@countersign/contracts';
import { Refusal, parseOrRefuse } from '@countersign/runtime';
import { z } from 'zod';
import { entryOf } from './entry.js';
import { refuse, type TextFile } from './list-file.js';

const texts = z.array(z.string()).optional();
const identifier = z.union([
  z.string().transform((value) => ({ type: '', value })),
  z.strictObject({ type: z.string().default(''), value: z.string() }),
]);

/** Only the shape. Screening says what a good entry is. */
export const ownList = z.strictObject({
  entries: z.array(
    z.strictObject({
      id: z.union([z.string(), z.int().transform(String)]),
      name: z.string(),
      kind: z.string().optional(),
      aliases: texts,
      weakAliases: texts,
      programmes: texts,
      birthDates: texts,
      addresses: texts,
      identifiers: z.array(identifier).optional(),
      nationalities: texts,
      remarks: z.string().optional(),
    }),
  ),
});

/** A bank's own list: `{entries: [...]}`, or just the array. */
export function readOwnEntries(sent: unknown): screening.WatchlistEntry[] {
  return parseOrRefuse(ownList, Array.isArray(sent) ? { entries: sent } : sent).entries.map(entryOf);
}

export function readOwnJson(file: TextFile): screening.WatchlistEntry[] {
  try {
    return readOwnEntries(JSON.parse(file.text));
  } catch (error) {
    if (error instanceof SyntaxError) refuse(file, `is cut off, or is not JSON (${error.message})`);
    if (error instanceof Refusal) refuse(file, error.message);
    throw error;
  }
}
