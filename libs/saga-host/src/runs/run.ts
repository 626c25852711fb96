import {
  batchSagaOf,
  chunkOf,
  chunkWorkflowId,
  workflowIdOf,
  type Ending,
  type Plan,
} from '@countersign/saga';
import type { TraceContext } from '@countersign/telemetry';

/** What is known when a saga is accepted. It never changes. */
export interface NewRun<Input = unknown> {
  correlationId: string;
  saga: string;
  initiator: string;
  digest: string;
  input: Input;
  plan: Plan | null;
  askingStep: string | null;
  trace: TraceContext | null;
  deadlineAt: Date | null;
  /** Set for a member of a batch, such as a payment in a file. */
  batchId: string | null;
  batchPosition: number | null;
  /** A member waits until then. */
  startAt: Date | null;
  createdAt: Date;
}

/** One saga, under its CorrelationID: for a payment, the payment's row. */
export interface Run<Input = unknown> extends NewRun<Input> {
  /** Its batch runs it, and it has no workflow of its own. */
  inChunk: boolean;
  status: string;
  /** When it was accepted, went to review or came back from one. */
  statusAt: Date;
  reason: string | null;
  retryable: boolean;
  unwinding: Ending | null;
  cancelRequested: boolean;
  hasConversations: boolean;
  newsAt: Date | null;
  endedAt: Date | null;
}

export const RUN_COLUMNS = `
  run.correlation_id AS "correlationId", saga, initiator, digest, input, plan, asking_step AS "askingStep", trace,
  deadline_at AS "deadlineAt", created_at AS "createdAt", run.status, status_at AS "statusAt", run.reason, run.retryable, unwinding,
  cancel_requested_by IS NOT NULL AS "cancelRequested", has_conversations AS "hasConversations", news_at AS "newsAt",
  batch_id AS "batchId", batch_position AS "batchPosition", start_at AS "startAt", in_chunk AS "inChunk", ended_at AS "endedAt"`;

export function justAccepted<Input>(run: NewRun<Input>): Run<Input> {
  return {
    ...run,
    inChunk: run.batchId !== null,
    status: 'processing',
    statusAt: run.createdAt,
    reason: null,
    retryable: false,
    unwinding: null,
    cancelRequested: false,
    hasConversations: false,
    newsAt: null,
    endedAt: null,
  };
}

/** The workflow that is to end it, or that did. */
export function workflowOf(run: Pick<Run, 'saga' | 'correlationId'> & Partial<Run>): string {
  const { saga, correlationId, inChunk, batchId, batchPosition, endedAt } = run;
  if (!inChunk || !batchId || !batchPosition) return workflowIdOf(saga, correlationId);
  return endedAt
    ? chunkWorkflowId(batchSagaOf(saga), batchId, chunkOf(batchPosition))
    : workflowIdOf(batchSagaOf(saga), batchId);
}

export function endingOf({ status, reason, retryable }: Run): Ending {
  return { status, ...(reason !== null && { reason }), ...(retryable && { retryable }) };
}
