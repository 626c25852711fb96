import {
  Saga,
  declaredSaga,
  runBatch,
  runOneChunk,
  runOnTemporal,
  type AnyStep,
  type Ending,
  type SagaStart,
  type Step,
  type Story,
} from '@countersign/saga';
import { workflowInfo } from '@temporalio/workflow';
import { STORIES } from './stories.js';

// The entry point of the workflow bundle. A workflow's type is its saga's name.

export const payment = (start: SagaStart): Promise<Ending> => run(start, STORIES.payment);

export const deposit = (start: SagaStart): Promise<Ending> => run(start, STORIES.deposit);

export { runBatch as 'payment-file', runOneChunk as chunk };

export { reconciliation } from './reconciliation.js';

export const release = (start: SagaStart): Promise<Ending> => run(start, STORIES.release);

const returnOfPayment = (start: SagaStart): Promise<Ending> => run(start, STORIES.return);
export { returnOfPayment as return };

/** Temporal runs the default export for any other type: a saga that a team has declared. */
export default function declared(start: SagaStart): Promise<Ending> {
  const { workflowType } = workflowInfo();
  const { plan } = start;
  if (!plan) throw new Error(`Expected a plan for the saga ${workflowType}, but found none.`);
  return run<Record<string, Step>>(start, (saga) => declaredSaga(saga, workflowType, plan));
}

function run<Steps extends Record<keyof Steps, AnyStep>>(
  start: SagaStart,
  storyOf: (saga: Saga<Steps>) => Story,
): Promise<Ending> {
  return runOnTemporal(start, (runtime) => {
    const saga = new Saga<Steps>(start.correlationId, runtime);
    return saga.tell(storyOf(saga));
  });
}
