import { setTimeout } from 'node:timers/promises';

/** Repeats `check` until it stops throwing, and returns its value. In the end it throws the last failure. */
export async function eventually<Value>(
  check: () => Value | Promise<Value>,
  limitMs = 40_000,
): Promise<Value> {
  const giveUpAt = Date.now() + limitMs;
  for (let pauseMs = 10; ; pauseMs = Math.min(pauseMs * 1.5, 200)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > giveUpAt) throw error;
      await setTimeout(pauseMs);
    }
  }
}
