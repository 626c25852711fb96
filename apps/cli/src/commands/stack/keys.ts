import { resolve } from 'node:path';
import { createServiceKeys } from '@countersign/local-stack';
import type { CommonOptions } from '../../options.js';
import { printResult, table } from '../../output/print.js';

export default function keys(options: CommonOptions, folder: string): Promise<void> {
  const settings = createServiceKeys(resolve(folder));
  const text = Object.entries(settings).map(
    ([service, files]) => `${service}\n${table(Object.entries(files))}`,
  );
  printResult(options, settings, text.join('\n'));
  return Promise.resolve();
}
