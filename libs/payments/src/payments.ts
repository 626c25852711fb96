import type { Caller } from '@countersign/auth';
import type { payments } from '@countersign/contracts';
import { parseOrRefuse } from '@countersign/runtime';
import { workflowOf, type Run, type Sagas } from '@countersign/saga-host';
import { z } from 'zod';
import type { PaymentOrder } from './orders/payment-order.js';
import { PAYMENT, asSent } from './orders/payment-saga.js';
import { REASONS } from './reasons.js';

export type PaymentView = payments.Payment;

const anObject = z.looseObject({ correlationId: z.unknown().optional() });

/** The payment saga, in the shape that its callers know. */
export class Payments {
  constructor(
    private readonly sagas: Sagas,
    private readonly retryTailMs: number,
  ) {}

  async initiate(caller: Caller, sent: unknown, traceparent?: string): Promise<PaymentView> {
    const { correlationId, ...request } = parseOrRefuse(anObject, sent);
    const { run, replayed } = await this.sagas.start(
      PAYMENT,
      caller,
      { correlationId, traceparent },
      request,
    );
    return { ...this.view(run), replayed: replayed || undefined };
  }

  async read(caller: Caller, correlationId: string): Promise<PaymentView> {
    return this.view(await this.sagas.read(PAYMENT, caller, correlationId));
  }

  async cancel(caller: Caller, correlationId: string): Promise<PaymentView> {
    return this.view(await this.sagas.cancel(PAYMENT, caller, correlationId));
  }

  private view(run: Run): PaymentView {
    const { correlationId, status, reason, createdAt, batchId, startAt } = run;
    // A payment in a file waits for its turn, and for its day.
    const overdue =
      status === 'processing' && !run.inChunk && Date.now() - run.statusAt.getTime() > this.retryTailMs;
    return {
      correlationId,
      status,
      reason: reason ?? undefined,
      reasonText: REASONS[reason ?? ''],
      retryable: run.retryable || undefined,
      ...asSent(run.input as PaymentOrder),
      createdAt,
      endedAt: run.endedAt ?? undefined,
      cancelRequested: run.cancelRequested || undefined,
      overdue: overdue || undefined,
      workflowId: workflowOf(run),
      file: batchId === null ? undefined : { id: batchId, position: run.batchPosition ?? 0 },
      scheduledFor: startAt ?? undefined,
    };
  }
}
