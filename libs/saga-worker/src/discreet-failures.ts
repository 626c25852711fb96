import { failureCode, log } from '@countersign/runtime';
import { annotate } from '@countersign/telemetry';
import { ApplicationFailure } from '@temporalio/common';

type Activity = (input: never) => Promise<unknown>;

/**
 * An error's text may quote a name or an account, and Temporal would keep it in the history. So Temporal learns
 * only the error's class and code, and the worker's log gets the rest.
 */
export function withDiscreetFailures<Activities extends Record<keyof Activities, Activity>>(
  activities: Activities,
): Activities {
  const wrapped = Object.entries<Activity>(activities).map(([name, activity]) => [
    name,
    async (input: { correlationId?: string; correlationIds?: string[] }) => {
      try {
        return await activity(input as never);
      } catch (err) {
        const { correlationId, correlationIds } = input;
        log.warn({ err, correlationId: correlationId ?? correlationIds?.[0] }, `${name} failed`);
        annotate({ 'countersign.failure': failureCode(err) });
        throw ApplicationFailure.create({
          type: 'Outage',
          message: `${name} failed with ${failureCode(err)}.`,
        });
      }
    },
  ]);
  return Object.fromEntries(wrapped) as Activities;
}
