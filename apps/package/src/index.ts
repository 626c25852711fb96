export { ApiError, CountersignClient } from '@countersign/client';
export type * from '@countersign/client';
export {
  refuse,
  serveSaga,
  type Approval,
  type SagaSpec,
  type SagaWorker,
  type SagaWorkerOptions,
  type StepContext,
  type StepSpec,
} from '@countersign/saga-worker';
/** A saga's input is described with this copy of zod. */
export { z } from 'zod';
export { BpmnError } from '@countersign/handlers';
export type * from '@countersign/handlers';
export * as ownCore from './own-core.js';
