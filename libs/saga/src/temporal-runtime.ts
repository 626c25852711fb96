import { defineSearchAttributeKey } from '@temporalio/common';
import {
  ActivityFailure,
  ApplicationFailure,
  condition,
  defineSignal,
  scheduleActivity,
  scheduleLocalActivity,
  setCurrentDetails,
  setHandler,
  sleep,
  upsertSearchAttributes,
} from '@temporalio/workflow';
import { SEARCH_ATTRIBUTES, WAKE_SIGNAL } from './names.js';
import { narrate } from './narration.js';
import { StepFailed, type Call, type Runtime } from './runtime.js';
import type { SagaStart } from './saga-start.js';
import type { FirstAttempt } from './straight-through.js';
import { remindWhileStuck } from './stuck.js';

const LONGEST_WAIT_BETWEEN_ATTEMPTS_MS = 10_000;
export const STATUS = defineSearchAttributeKey(SEARCH_ATTRIBUTES.status, 'KEYWORD');
export const STEP = defineSearchAttributeKey(SEARCH_ATTRIBUTES.step, 'KEYWORD');
const wake = defineSignal(WAKE_SIGNAL);

/** Makes a story's calls as activities, and its waits as timers. */
export class TemporalRuntime implements Runtime {
  readonly lines: string[] = [];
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
    try {
      const answer = await this.answerTo(call);
      this.note(narrate(call.summary, answer));
      return answer;
    } catch (error) {
      this.note(`${call.summary}: every attempt failed`);
      throw error;
    }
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

  private note(line: string): void {
    if (line === this.lines.at(-1)) return;
    this.lines.push(line);
    setCurrentDetails(this.lines.map((told) => `- ${told}`).join('\n'));
  }

  private async answerTo(call: Call): Promise<unknown> {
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

  /** The first attempt is a local activity, which costs no trip to the server. Operators see the others pending. */
  private async attempt(call: Call): Promise<unknown> {
    const { activity, input, summary, taskQueue } = call;
    const { attemptMs } = this.start.retries;
    if (taskQueue !== undefined) {
      this.show(this.status, activity);
      return this.retry(call, 0);
    }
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
      (value) => ({ value }),
      (error: unknown) => ({ error }),
    );

    // Another team's step uses up no attempts while its worker is away.
    const mayHang = patience === 'unlimited' || taskQueue !== undefined;
    if (mayHang && whenStuck) await remindWhileStuck(result, this.start.stuckAfterMs, whenStuck);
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
