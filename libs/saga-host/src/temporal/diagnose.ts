import { log } from '@countersign/runtime';
import { WorkflowNotFoundError, type Client } from '@temporalio/client';

/** Why a workflow does not get on, as far as Temporal knows. It holds no names or accounts, since Temporal has none. */
export interface Diagnosis {
  cause: string;
  /** The activity that is being tried. */
  step?: string | undefined;
  attempt?: number | undefined;
}

export type Diagnose = (workflowId: string) => Promise<Diagnosis>;

const PATIENCE_MS = 3_000;
const NO_WORKFLOW = { cause: 'It has no running workflow.' };

/** Never rejects: operators ask most during an outage, which may be Temporal's. */
export function diagnoser(client: Client): Diagnose {
  async function diagnose(workflowId: string): Promise<Diagnosis> {
    const workflow = client.workflow.getHandle(workflowId);
    const { status, raw } = await workflow.describe();
    if (status.name !== 'RUNNING') return NO_WORKFLOW;

    const [activity] = raw.pendingActivities ?? [];
    if (activity) {
      const { activityType, attempt, lastFailure, lastStartedTime } = activity;
      const waiting = lastStartedTime
        ? 'Its attempt has had no answer yet.'
        : 'No worker has taken the step.';
      return {
        step: activityType?.name ?? undefined,
        attempt: attempt ?? undefined,
        cause: lastFailure?.message ?? waiting,
      };
    }
    const child = raw.pendingChildren?.[0]?.workflowId;
    if (child) return diagnose(child);
    const task = raw.pendingWorkflowTask;
    if (task && (task.attempt ?? 1) > 1)
      return { cause: 'Its workflow task keeps failing. Temporal Web shows why.' };
    if (task) return { cause: 'Its workflow waits for a worker.' };

    // It is on a timer, as after a step that must happen was refused. Its details end with that and its call for help.
    const { currentDetails = '' } = await workflow.query<{ currentDetails?: string }>(
      '__temporal_workflow_metadata',
    );
    const refusal = currentDetails
      .split('\n')
      .slice(-2)
      .find((line) => line.includes(': refused, '));
    return { cause: refusal?.replace(/^- /, '') ?? 'It waits to try again.' };
  }

  return (workflowId) =>
    client
      .withDeadline(Date.now() + PATIENCE_MS, () => diagnose(workflowId))
      .catch((err: unknown) => {
        if (err instanceof WorkflowNotFoundError) return NO_WORKFLOW;
        log.warn({ err, workflowId }, 'a workflow could not be described');
        return { cause: 'Temporal or its worker does not answer.' };
      });
}
