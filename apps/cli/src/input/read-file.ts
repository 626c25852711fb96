import { open, readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import type { Readable } from 'node:stream';

/** A whole file, under the name by which an upload knows it. */
export async function readNamedFile(path: string) {
  try {
    return { name: basename(path), content: await readFile(path) };
  } catch (cause) {
    throw new Error(`Could not read ${path}: ${(cause as Error).message}`, { cause });
  }
}

/** "-" is standard input. */
export async function openFile(path: string): Promise<Readable> {
  if (path === '-') return process.stdin;
  const handle = await open(path).catch((cause: unknown) => {
    const missing = (cause as NodeJS.ErrnoException).code === 'ENOENT';
    throw missing ? new Error(`There is no file at ${path}.`, { cause }) : cause;
  });
  if (!(await handle.stat()).isDirectory()) return handle.createReadStream();
  await handle.close();
  throw new Error(`${path} is a folder. Name a file.`);
}
