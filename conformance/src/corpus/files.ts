import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';

/** The matching files of one of the corpus's sets, as sorted paths from the corpus's root. */
export function filesOf(corpus: string, set: string, pattern: RegExp): string[] {
  const folder = join(corpus, set);
  if (!existsSync(folder)) throw new Error(`The corpus has no folder ${folder}.`);
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((path) => pattern.test(path))
    .map((path) => `${set}/${path}`)
    .sort();
}

export const BPMN_FILE = /\.bpmn(20\.xml)?$/;
