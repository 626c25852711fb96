import type { Ending } from './host-activities.js';
import type { Call, Runtime } from './runtime.js';
import { Saga, type Story } from './saga.js';
import type { AnyStep } from './steps.js';

/** One step's first attempt, as an operator reads it in Temporal Web. */
export interface FirstAttempt {
  step: string;
  summary: string;
  ms: number;
  answer?: unknown;
  failed?: true;
}

export interface StraightThrough {
  steps: FirstAttempt[];
  /** Set if the saga ran to its end. */
  ending?: Ending;
}

export type StraightThroughActivity = (input: {
  saga: string;
  correlationId: string;
  attemptMs: number;
}) => Promise<StraightThrough>;

type Activity = (input: never) => Promise<unknown>;

/** Where a story leaves the straight path: it asks people, or begins to unwind. */
const TURNINGS = ['checkReview', 'beginUnwinding', 'raiseRepairTask'];

/** The story cannot go on here, and does so in its workflow. */
export class LeftThePath extends Error {}

/**
 * The fast path: one local activity that tells the story for as long as each first attempt succeeds, and returns
 * what each step answered. The workflow goes on from there. Temporal records no local activity until its workflow
 * task ends, so one for each step would be no more durable, and each would cost a turn of the workflow's sandbox.
 */
export function straightThrough<Steps extends Record<keyof Steps, AnyStep>>(
  stories: Record<string, (saga: Saga<Steps>) => Story>,
  activities: Record<string, Activity>,
): StraightThroughActivity {
  return async ({ saga: name, correlationId, attemptMs }) => {
    const storyOf = stories[name];
    if (!storyOf) throw new Error(`Expected this release to know the saga ${name}, but it does not.`);
    const steps: FirstAttempt[] = [];

    async function call({ activity: step, summary, input }: Call): Promise<unknown> {
      const activity = activities[step];
      if (!activity || TURNINGS.includes(step)) throw new LeftThePath();
      const startedAt = Date.now();
      try {
        const answer = await within(attemptMs, activity(input as never));
        steps.push({ step, summary, ms: Date.now() - startedAt, answer });
        return answer;
      } catch {
        steps.push({ step, summary, ms: Date.now() - startedAt, failed: true });
        throw new LeftThePath();
      }
    }

    const runtime: Runtime = { call, wait: () => Promise.reject(new LeftThePath()), show: () => undefined };
    const saga = new Saga<Steps>(correlationId, runtime);
    try {
      return { ending: await saga.tell(storyOf(saga)), steps };
    } catch (error) {
      if (error instanceof LeftThePath) return { steps };
      throw error;
    }
  };
}

export function within(ms: number, attempt: Promise<unknown>): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(
      () => reject(Object.assign(new Error(`No answer within ${ms} ms.`), { code: 'ETIMEDOUT' })),
      ms,
    );
    attempt.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
