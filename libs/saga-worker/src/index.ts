export { connectTemporal, installTemporalRuntime, temporalSettings } from './connect-temporal.js';
export { keepAlive } from './keep-alive.js';
export { refuse, type Approval, type SagaSpec, type StepContext, type StepSpec } from './saga-spec.js';
export { serveSaga, type SagaWorker, type SagaWorkerOptions } from './serve-saga.js';
export { withDiscreetFailures } from './discreet-failures.js';
