import type { NewPayment } from '@countersign/client';
import { CancellationScope, proxyActivities } from '@temporalio/workflow';
import type { TutorialActivities } from './tutorial-activities.js';

const steps = proxyActivities<TutorialActivities>({
  startToCloseTimeout: '5s',
  retry: { maximumAttempts: 5, initialInterval: '100ms' },
});

/** The payment as Temporal's tutorials would write it: each step an ordinary activity, with a list of undos. */
export async function tutorialPayment(payment: NewPayment): Promise<{ status: string }> {
  const undos: ((correlationId: string) => Promise<void>)[] = [];
  try {
    undos.unshift(steps.release);
    await steps.reserve(payment);
    undos.unshift(steps.giveBack);
    await steps.assess(payment);
    await steps.screen(payment);
    undos.unshift(steps.reverse);
    await steps.post(payment);
    await steps.book(payment);
    return { status: 'settled' };
  } catch (error) {
    await CancellationScope.nonCancellable(async () => {
      for (const undo of undos) await undo(payment.correlationId);
    });
    throw error;
  }
}

/** Does nothing, so nothing on this server can be faster. */
export function empty(): Promise<void> {
  return Promise.resolve();
}
