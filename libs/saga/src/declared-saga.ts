import { taskQueueOf } from './names.js';
import type { Saga, Story } from './saga.js';
import type { Step } from './steps.js';

export interface PlannedStep {
  /** The activity that does it. Its undo is this name with `.undo` after it. */
  step: string;
}

export interface PlannedApproval {
  approval: string;
  /** The key of the BPMN process that asks. */
  model: string;
  people: number;
  deadlineMs: number;
}

/** A saga as data: steps and approvals in a row. Each run keeps the plan that it started with. */
export type Plan = (PlannedStep | PlannedApproval)[];

const COMPLETED = { status: 'completed' };

/** The story of any team's saga. That team's worker serves the steps, and needs no workflow code. */
export function declaredSaga(saga: Saga<Record<string, Step>>, name: string, plan: Plan): Story {
  const taskQueue = taskQueueOf(name);
  const steps = plan.filter((item) => 'step' in item).map(({ step }) => step);
  return {
    async forward() {
      for (const item of plan) {
        if ('approval' in item) await saga.approval(item.approval);
        else await saga.step(item.step, { summary: `Do ${item.step}`, taskQueue });
      }
      return saga.claim(COMPLETED);
    },
    async unwind(cause) {
      if (cause.status === COMPLETED.status) return undefined;
      for (const step of steps.toReversed())
        await saga.insist(`${step}.undo`, { summary: `Undo ${step}`, taskQueue });
      return undefined;
    },
  };
}
