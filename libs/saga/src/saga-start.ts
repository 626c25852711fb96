import type { Plan } from './declared-saga.js';
import type { RetryPolicy } from './retry-policy.js';

/** A workflow's argument. The saga's input stays on its row, out of Temporal's history. */
export interface SagaStart {
  correlationId: string;
  retries: RetryPolicy;
  /** How long a step that must happen may fail before an operator is asked to help. */
  stuckAfterMs: number;
  plan?: Plan | undefined;
}
