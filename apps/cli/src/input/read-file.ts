import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';

/** A model, form or decision file, under the name by which a deployment knows it. */
export async function readModelFile(path: string) {
  try {
    return { name: basename(path), content: await readFile(path) };
  } catch (cause) {
    throw new Error(`Could not read ${path}: ${(cause as Error).message}`, { cause });
  }
}
