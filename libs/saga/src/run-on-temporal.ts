import {
  CancellationScope,
  scheduleLocalActivity,
  upsertSearchAttributes,
  workflowInfo,
} from '@temporalio/workflow';
import type { Ending } from './host-activities.js';
import { narrate, type Narrated } from './narration.js';
import type { Runtime } from './runtime.js';
import type { SagaStart } from './saga-start.js';
import type { StraightThrough } from './straight-through.js';
import { STATUS, TemporalRuntime } from './temporal-runtime.js';

/**
 * The body of a saga's workflow. Temporal's cancellation never interrupts it: that is stored on the saga's row
 * like any other cancel, and the story decides what it means.
 */
export function runOnTemporal(
  start: SagaStart,
  tell: (runtime: Runtime) => Promise<Ending>,
): Promise<Narrated> {
  const { cancelRequested } = CancellationScope.current();
  return CancellationScope.nonCancellable(async () => {
    const { steps, ending } = start.plan ? { steps: [] } : await goStraightThrough(start);
    if (ending) {
      upsertSearchAttributes([{ key: STATUS, value: ending.status }]);
      return { ...ending, steps: steps.map(({ summary, answer }) => narrate(summary, answer)) };
    }
    const runtime = new TemporalRuntime(start, steps, cancelRequested);
    return { ...(await tell(runtime)), steps: runtime.lines };
  });
}

function goStraightThrough({ correlationId, retries: { attemptMs } }: SagaStart): Promise<StraightThrough> {
  const input = { saga: workflowInfo().workflowType, correlationId, attemptMs };
  return scheduleLocalActivity<StraightThrough>('goStraightThrough', [input], {
    summary: 'Take each step in turn; the result lists them',
    // It times each step itself, so this only has to be longer than all of them together.
    startToCloseTimeout: 20 * attemptMs,
    retry: { maximumAttempts: 1 },
  }).catch(() => ({ steps: [] }));
}
