import { setTimeout as sleep } from 'node:timers/promises';
import { findStack } from '@countersign/local-stack';
import type { CommonOptions } from '../../options.js';
import { printResult, table } from '../../output/print.js';
import { noStack } from '../../system/system.js';
import { addressTable, statusOf, type StackStatus } from './stack-status.js';

export default async function status(options: CommonOptions & { wait: number }): Promise<void> {
  const deadline = Date.now() + options.wait * 1000;
  let current = await currentStatus(options.data);
  while (!current?.ready && Date.now() < deadline) {
    await sleep(200);
    current = await currentStatus(options.data);
  }
  if (!current) {
    if (options.json) printResult(options, { ready: false }, '');
    throw new Error(noStack(options.data));
  }
  printResult(options, current, describe(current));
  if (!current.ready) process.exitCode = 1;
}

async function currentStatus(folder: string): Promise<StackStatus | undefined> {
  const stack = await findStack(folder);
  return stack && statusOf(stack);
}

function describe(current: StackStatus): string {
  const heading = current.ready ? 'Ready.' : `Not ready:\n\n${table(Object.entries(current.waitingFor))}`;
  const pids = Object.entries(current.pids).map(([name, pid]) => `${name} ${pid}`);
  return `${heading}\n\n${addressTable(current)}\n\nProcesses: ${pids.join(', ')}`;
}
