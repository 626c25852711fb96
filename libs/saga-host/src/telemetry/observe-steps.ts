import { durations, isTracing, traced } from '@countersign/telemetry';
import type { Runs } from '../runs/runs.js';

type Activity = (input: never) => Promise<unknown>;

interface Subject {
  correlationId?: string;
  correlationIds?: string[];
}

const attempts = durations('saga_step', "Attempts at sagas' steps. A chunk of a file is one.", [
  'step',
  'result',
]);

/**
 * Times each attempt, and gives it a span in its saga's trace. That is read from the saga's row, so Temporal carries
 * nothing for it, and a workflow that is started again stays in the same trace.
 */
export function observeSteps<Activities extends Record<keyof Activities, Activity>>(
  runs: Pick<Runs, 'accepted'>,
  activities: Activities,
): Activities {
  async function inSagasTrace(step: string, input: Subject, attempt: () => Promise<unknown>) {
    const correlationId = input.correlationId ?? input.correlationIds?.[0];
    // If the row cannot be read, it is for the step to say so.
    const run = correlationId ? await runs.accepted(correlationId).catch(() => undefined) : undefined;
    const attributes = { 'countersign.correlation_id': correlationId, 'countersign.saga': run?.saga };
    return traced(`step ${step}`, { parent: run?.trace, attributes }, attempt);
  }

  const observed = Object.entries<Activity>(activities).map(([step, activity]) => [
    step,
    async (input: Subject) => {
      const stopTimer = attempts.startTimer();
      const attempt = () => activity(input as never);
      try {
        const answer = await (isTracing() ? inSagasTrace(step, input, attempt) : attempt());
        stopTimer({ step, result: 'answered' });
        return answer;
      } catch (error) {
        stopTimer({ step, result: 'failed' });
        throw error;
      }
    },
  ]);
  return Object.fromEntries(observed) as Activities;
}
