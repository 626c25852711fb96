import type { ProcessingState } from '@countersign/client';
import { printResult, type CommonOptions } from '../../output/print.js';
import { requireStack } from '../../system/system.js';

type Options = CommonOptions & { as: string };

export async function pause(options: Options & { reason: string }): Promise<void> {
  print(options, await (await requireStack(options)).client(options.as).processing.pause(options.reason));
}

export async function resume(options: Options): Promise<void> {
  print(options, await (await requireStack(options)).client(options.as).processing.resume());
}

function print(options: Options, state: ProcessingState): void {
  const { paused, by = '', at = '', reason = '' } = state;
  printResult(
    options,
    state,
    paused ? `Processing was paused by ${by} at ${at}: ${reason}` : 'Processing is running.',
  );
}
