import type { sagas } from '@countersign/contracts';
import { workflowIdOf } from '@countersign/saga';
import type { Run, SagaHost } from '@countersign/saga-host';

export type SagaView = Omit<sagas.SagaRun, 'inputJson'> & { input: object };

export function sagaView({ definitions }: SagaHost, run: Run, replayed = false): SagaView {
  const { correlationId, saga, status, createdAt } = run;
  return {
    correlationId,
    saga,
    status,
    reason: run.reason ?? undefined,
    retryable: run.retryable || undefined,
    replayed: replayed || undefined,
    input: definitions.ofRun(run).show(run.input),
    createdAt,
    endedAt: run.endedAt ?? undefined,
    cancelRequested: run.cancelRequested || undefined,
    workflowId: workflowIdOf(saga, correlationId),
    ...(run.plan && run.trace),
  };
}
