import { closeSync, existsSync, fstatSync, openSync, readSync, renameSync, statSync } from 'node:fs';
import { lastLines } from './execute.js';

const ROTATE_BYTES = 20 * 1024 * 1024;
const TAIL_BYTES = 4096;

/** Opens a log for appending. One that has grown large is first set aside, in place of the one before it. */
export function openLog(file: string): number {
  if (existsSync(file) && statSync(file).size > ROTATE_BYTES) renameSync(file, `${file}.1`);
  return openSync(file, 'a', 0o600);
}

/** The last lines of a log that were written after `offset`. */
export function tailOfLog(file: string, offset: number): string {
  const descriptor = openSync(file, 'r');
  try {
    const buffer = Buffer.alloc(TAIL_BYTES);
    const start = Math.max(offset, fstatSync(descriptor).size - TAIL_BYTES);
    return lastLines(buffer.toString('utf8', 0, readSync(descriptor, buffer, 0, TAIL_BYTES, start)));
  } finally {
    closeSync(descriptor);
  }
}
