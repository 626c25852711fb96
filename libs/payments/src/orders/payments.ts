import type { Caller } from '@countersign/auth';
import type { payments } from '@countersign/contracts';
import type { Database } from '@countersign/database';
import { parseOrRefuse } from '@countersign/runtime';
import { workflowOf, type Run, type Sagas } from '@countersign/saga-host';
import { z } from 'zod';
import { followUpsOf } from '../follow-ups/follow-up-store.js';
import { summariesOf } from '../follow-ups/follow-up-view.js';
import type { FollowUp } from '../follow-ups/follow-up.js';
import type { PaymentOrder } from './payment-order.js';
import { PAYMENT, asSent } from './payment-saga.js';
import { REASONS } from '../reasons.js';
import { searchPayments } from '../search/search-payments.js';
import { parseSearch } from '../search/search-request.js';
import { isStaff } from '../staff.js';

export type PaymentView = payments.Payment;
export type PaymentPage = payments.SearchPaymentsResponse;

const anObject = z.looseObject({ correlationId: z.unknown().optional() });

/** The payment saga, in the shape that its callers know. */
export class Payments {
  constructor(
    private readonly db: Database,
    private readonly sagas: Sagas,
    private readonly retryTailMs: number,
    private readonly timeZone: string,
  ) {}

  async initiate(caller: Caller, sent: unknown): Promise<PaymentView> {
    const { correlationId, ...request } = parseOrRefuse(anObject, sent);
    const { run, replayed } = await this.sagas.start(PAYMENT, caller, { correlationId }, request);
    return replayed ? { ...(await this.withFollowUps(caller, run)), replayed } : this.view(caller, run, []);
  }

  async read(caller: Caller, correlationId: string): Promise<PaymentView> {
    return this.withFollowUps(caller, await this.sagas.read(PAYMENT, caller, correlationId));
  }

  async cancel(caller: Caller, correlationId: string): Promise<PaymentView> {
    return this.withFollowUps(caller, await this.sagas.cancel(PAYMENT, caller, correlationId));
  }

  /** Newest first. Anybody but the bank's own people finds only what they sent. */
  async search(caller: Caller, sent: unknown): Promise<PaymentPage> {
    const search = parseSearch(sent, this.timeZone);
    const { runs, next } = await searchPayments(
      this.db,
      search,
      isStaff(caller) ? undefined : caller.subject,
    );
    const followUps = await followUpsOf(this.db, runs);
    const followUpsOfOne = ({ correlationId }: Run) =>
      followUps.filter(({ input }) => input.payment === correlationId);
    return { items: runs.map((run) => this.view(caller, run, followUpsOfOne(run))), next };
  }

  private async withFollowUps(caller: Caller, run: Run): Promise<PaymentView> {
    return this.view(caller, run, await followUpsOf(this.db, [run]));
  }

  private view(caller: Caller, run: Run, followUps: Run<FollowUp>[]): PaymentView {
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
      deadlineAt: run.deadlineAt ?? undefined,
      ...summariesOf(followUps, isStaff(caller)),
    };
  }
}
