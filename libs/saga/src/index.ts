export { declaredSaga, type Plan, type PlannedApproval, type PlannedStep } from './declared-saga.js';
export type * from './host-activities.js';
export { OUTAGE, SEARCH_ATTRIBUTES, TASK_QUEUE, WAKE_SIGNAL, taskQueueOf, workflowIdOf } from './names.js';
export { STEP_RETRIES, retryTailMs, type RetryPolicy } from './retry-policy.js';
export { StepFailed, type Call, type Runtime } from './runtime.js';
export { Saga, Stop, type Story } from './saga.js';
export type * from './steps.js';
export { straightThrough, type StraightThrough, type StraightThroughActivity } from './straight-through.js';
export { runOnTemporal, type SagaStart } from './temporal-runtime.js';
