export { declaredSaga, type Plan, type PlannedApproval, type PlannedStep } from './declared-saga.js';
export type * from './host-activities.js';
export { OUTAGE, SEARCH_ATTRIBUTES, TASK_QUEUE, WAKE_SIGNAL, taskQueueOf, workflowIdOf } from './names.js';
export { STEP_RETRIES, retryTailMs, type RetryPolicy } from './retry-policy.js';
export { StepFailed, type Call, type Runtime } from './runtime.js';
export * from './batch.js';
export { Saga, Stop, type Story } from './saga.js';
export type * from './steps.js';
export { inLockstep } from './in-lockstep.js';
export { narrateMany } from './narration.js';
export { runBatch, runOneChunk, type ChunkStart } from './batch-workflows.js';
export {
  LeftThePath,
  within,
  straightThrough,
  type StraightThrough,
  type StraightThroughActivity,
} from './straight-through.js';
export { runOnTemporal } from './run-on-temporal.js';
export type { SagaStart } from './saga-start.js';
