import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

/** Of these processes together. */
export async function residentMiB(pids: (number | undefined)[]): Promise<number> {
  const { stdout } = await promisify(execFile)('ps', ['-o', 'rss=', '-p', pids.join(',')]);
  return stdout
    .trim()
    .split(/\s+/)
    .reduce((sum, kib) => sum + Number(kib) / 1024, 0);
}
