import { condition } from '@temporalio/workflow';

const LONGEST_WAIT_BETWEEN_REMINDERS_MS = 12 * 3_600_000;

/** Returns once `work` has settled. Until then it calls `whenStuck`, after `afterMs` and at growing intervals. */
export async function remindWhileStuck(
  work: Promise<unknown>,
  afterMs: number,
  whenStuck: (sinceMs: number) => Promise<void>,
): Promise<void> {
  const sinceMs = Date.now();
  let settled = false;
  const settle = () => (settled = true);
  work.then(settle, settle);
  for (let ms = afterMs; !(await condition(() => settled, ms));) {
    await whenStuck(sinceMs);
    ms = Math.min(2 * ms, LONGEST_WAIT_BETWEEN_REMINDERS_MS);
  }
}
