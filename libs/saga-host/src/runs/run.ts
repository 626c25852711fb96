import type { Ending, Plan } from '@countersign/saga';

/** What is known when a saga is accepted. It never changes. */
export interface NewRun<Input = unknown> {
  correlationId: string;
  saga: string;
  initiator: string;
  digest: string;
  input: Input;
  plan: Plan | null;
  askingStep: string | null;
  traceparent: string | null;
  deadlineAt: Date | null;
  createdAt: Date;
}

/** One saga, under its CorrelationID: for a payment, the payment's row. */
export interface Run<Input = unknown> extends NewRun<Input> {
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
  run.correlation_id AS "correlationId", saga, initiator, digest, input, plan, asking_step AS "askingStep", traceparent,
  deadline_at AS "deadlineAt", created_at AS "createdAt", run.status, status_at AS "statusAt", run.reason, run.retryable, unwinding,
  cancel_requested_by IS NOT NULL AS "cancelRequested", has_conversations AS "hasConversations", news_at AS "newsAt",
  ended_at AS "endedAt"`;

export function justAccepted<Input>(run: NewRun<Input>): Run<Input> {
  return {
    ...run,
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

export function endingOf({ status, reason, retryable }: Run): Ending {
  return { status, ...(reason !== null && { reason }), ...(retryable && { retryable }) };
}
