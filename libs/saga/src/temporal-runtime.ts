import { defineSearchAttributeKey } from '@temporalio/common';
import {
  ActivityFailure,
  ApplicationFailure,
  CancellationScope,
  condition,
  defineSignal,
  scheduleActivity,
  scheduleLocalActivity,
  setHandler,
  sleep,
  upsertSearchAttributes,
  workflowInfo,
} from '@temporalio/workflow';
import type { Plan } from './declared-saga.js';
import type { Ending } from './host-activities.js';
import { SEARCH_ATTRIBUTES, WAKE_SIGNAL } from './names.js';
import type { RetryPolicy } from './retry-policy.js';
import { StepFailed, type Call, type Runtime } from './runtime.js';
import type { FirstAttempt, StraightThrough } from './straight-through.js';

/** A workflow's argument. The saga's input stays on its row, out of Temporal's history. */
export interface SagaStart {
  correlationId: string;
  retries: RetryPolicy;
  /** How long a step that must happen may fail before an operator is asked to help. */
  stuckAfterMs: number;
  plan?: Plan | undefined;
}

const LONGEST_WAIT_BETWEEN_ATTEMPTS_MS = 10_000;
const STATUS = defineSearchAttributeKey(SEARCH_ATTRIBUTES.status, 'KEYWORD');
const STEP = defineSearchAttributeKey(SEARCH_ATTRIBUTES.step, 'KEYWORD');
const wake = defineSignal(WAKE_SIGNAL);

/**
 * The body of a saga's workflow. Temporal's cancellation never interrupts it: that is stored on the saga's row
 * like any other cancel, and the story decides what it means.
 */
export function runOnTemporal(
  start: SagaStart,
  tell: (runtime: Runtime) => Promise<Ending>,
): Promise<Ending> {
  const { cancelRequested } = CancellationScope.current();
  return CancellationScope.nonCancellable(async () => {
    const { steps, ending } = start.plan ? { steps: [] } : await goStraightThrough(start);
    if (!ending) return tell(new TemporalRuntime(start, steps, cancelRequested));
    upsertSearchAttributes([{ key: STATUS, value: ending.status }]);
    return ending;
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

class TemporalRuntime implements Runtime {
  private woken = false;
  private cancelRecorded: Promise<unknown> | undefined;
  private status = 'processing';
  private stepShown = false;

  constructor(
    private readonly start: SagaStart,
    /** What has already been tried, in the order in which the story will ask for it. */
    private readonly tried: FirstAttempt[],
    cancelRequested: Promise<never>,
  ) {
    setHandler(wake, () => void (this.woken = true));
    cancelRequested.catch(() => {
      const input = { correlationId: start.correlationId };
      this.cancelRecorded = this.attempt({
        activity: 'recordCancel',
        summary: 'Store the cancel',
        input,
        patience: 'unlimited',
      });
      this.woken = true;
    });
  }

  async call(call: Call): Promise<unknown> {
    const tried = this.tried.shift();
    if (tried && tried.step !== call.activity) {
      throw new Error(
        `Expected the story to ask for ${tried.step}, as it did before, but it asked for ${call.activity}.`,
      );
    }
    if (tried && !tried.failed) return tried.answer;
    await this.cancelRecorded;
    return tried ? this.afterFailure(call) : this.attempt(call);
  }

  async wait(ms: number, summary: string): Promise<void> {
    await condition(() => this.woken, ms, { summary });
    this.woken = false;
  }

  show(status: string, step?: string): void {
    const steps = step !== undefined || this.stepShown ? [{ key: STEP, value: step ?? null }] : [];
    upsertSearchAttributes([{ key: STATUS, value: status }, ...steps]);
    this.status = status;
    this.stepShown = step !== undefined;
  }

  /** The first attempt is a local activity, which costs no trip to the server. Operators see the others pending. */
  private async attempt(call: Call): Promise<unknown> {
    const { activity, input, summary, taskQueue } = call;
    const { attemptMs } = this.start.retries;
    if (taskQueue !== undefined) return this.retry(call, 0);
    try {
      const options = { summary, startToCloseTimeout: attemptMs, retry: { maximumAttempts: 1 } };
      return await scheduleLocalActivity(activity, [input], options);
    } catch {
      return this.afterFailure(call);
    }
  }

  private async afterFailure(call: Call): Promise<unknown> {
    this.show(this.status, call.activity);
    await sleep(this.start.retries.firstWaitMs, { summary: `Wait to try again: ${call.activity}` });
    return this.retry(call, 1);
  }

  private async retry(call: Call, attemptsMade: number): Promise<unknown> {
    const { activity, input, summary, taskQueue, patience, whenStuck } = call;
    const { attemptMs, attempts, firstWaitMs, backoff } = this.start.retries;
    const sinceMs = Date.now();
    let settled = false;
    const result = scheduleActivity(activity, [input], {
      summary,
      taskQueue,
      startToCloseTimeout: attemptMs,
      retry: {
        initialInterval: firstWaitMs * backoff ** attemptsMade,
        backoffCoefficient: backoff,
        maximumInterval: LONGEST_WAIT_BETWEEN_ATTEMPTS_MS,
        maximumAttempts: patience === 'bounded' ? attempts - attemptsMade : undefined,
      },
    }).then(
      (value) => ((settled = true), { value }),
      (error: unknown) => ((settled = true), { error }),
    );

    if (patience === 'unlimited' && whenStuck && !(await condition(() => settled, this.start.stuckAfterMs))) {
      await whenStuck(sinceMs);
    }
    const outcome = await result;
    if ('value' in outcome) return outcome.value;
    if (patience === 'bounded' && outcome.error instanceof ActivityFailure) throw new StepFailed(activity);
    // Somebody failed it by hand. The workflow fails, and the sweeper starts the saga again.
    throw ApplicationFailure.create({
      message: `${activity} was ended from outside.`,
      cause: outcome.error as Error,
    });
  }
}
