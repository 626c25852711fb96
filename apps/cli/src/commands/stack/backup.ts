import { resolve } from 'node:path';
import { backUp, restore as restoreStack } from '@countersign/local-stack';
import type { CommonOptions } from '../../options.js';
import { printResult } from '../../output/print.js';
import { stopRequest } from './stop-request.js';

export async function backup(options: CommonOptions, folder: string): Promise<void> {
  await backUp(options.data, folder, { signal: stopRequest() });
  const path = resolve(folder);
  printResult(options, { backup: path }, `The backup is in ${path}. It holds the stack's keys, so guard it.`);
}

export async function restore(options: CommonOptions, folder: string): Promise<void> {
  await restoreStack(folder, options.data, { signal: stopRequest() });
  const data = resolve(options.data);
  printResult(
    options,
    { data },
    `Restored to ${data}. "countersign up" on that folder takes up what was unfinished.`,
  );
}
