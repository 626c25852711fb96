import type { ProcessingState } from '@countersign/client';
import type { UserOptions } from '../../options.js';
import { printResult } from '../../output/print.js';
import { clientOf } from '../../system/system.js';

export async function pause(options: UserOptions & { reason: string }): Promise<void> {
  print(options, await (await clientOf(options)).processing.pause(options.reason));
}

export async function resume(options: UserOptions): Promise<void> {
  print(options, await (await clientOf(options)).processing.resume());
}

function print(options: UserOptions, state: ProcessingState): void {
  const { paused, by = '', at = '', reason = '' } = state;
  printResult(
    options,
    state,
    paused ? `Processing was paused by ${by} at ${at}: ${reason}` : 'Processing is running.',
  );
}
