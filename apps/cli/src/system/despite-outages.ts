import { setTimeout } from 'node:timers/promises';
import { ApiError } from '@countersign/client';
import type { Progress } from '../output/progress.js';

const PATIENCE_MS = 120_000;

/** Repeats a call that is safe to repeat, while the service is down or busy. */
export async function despiteOutages<Result>(
  call: () => Promise<Result>,
  progress: Progress,
): Promise<Result> {
  const giveUpAt = performance.now() + PATIENCE_MS;
  for (;;) {
    try {
      return await call();
    } catch (cause) {
      // `fetch` fails with a TypeError when a connection does.
      const passing =
        cause instanceof ApiError ? [429, 503].includes(cause.status) : cause instanceof TypeError;
      if (!passing) throw cause;
      if (performance.now() > giveUpAt)
        throw new Error('The payment service does not answer. It is safe to run the same command again.', {
          cause,
        });
      progress.show('The payment service does not answer; trying again');
      await setTimeout(500);
    }
  }
}
