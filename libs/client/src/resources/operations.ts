import { path, type Http } from '../http.js';
import type { Reconciliation } from '../types/payments.js';

export interface StuckSaga {
  correlationId: string;
  saga: string;
  since: string;
  /** It is an undo that is stuck. */
  undoing: boolean;
  step?: string;
  stepTitle?: string;
  attempt?: number;
  cause: string;
  workflowId: string;
}

export type ActivityPeriod = 'hour' | 'day' | 'week';

export interface Endings {
  outcomes: Record<'settled' | 'rejected' | 'cancelled' | 'blocked', number>;
  /** Of the single payments that no person had to see. Each is at most 10% too high. */
  latencyMs?: { p50: number; p99: number };
}

export interface Activity extends Endings {
  bucketMs: number;
  /** Oldest first. The last is still filling. */
  buckets: (Endings & { from: string })[];
  /** Those that are open now. */
  reviews: {
    open: number;
    overdue: number;
    oldestOpenedAt?: string;
    bands: { fromMs: number; inTime: number; overdue: number }[];
  };
}

export interface PastReconciliation extends Reconciliation {
  startedAt: string;
  endedAt: string;
  runBy: string;
}

/** What operators and auditors ask about the payment service as a whole. */
export class OperationsClient {
  constructor(private readonly http: Http) {}

  /** How many are stuck, and the oldest of them. */
  stuck(): Promise<{ total: number; items: StuckSaga[] }> {
    return this.http.json('GET', '/v1/operations/stuck');
  }

  retry(correlationId: string): Promise<void> {
    return this.http.json('POST', path`/v1/operations/stuck/${correlationId}/retry`);
  }

  activity(period?: ActivityPeriod): Promise<Activity> {
    return this.http.json('GET', '/v1/operations/activity', { query: { period } });
  }

  /** `last` is left out until one has been run. */
  lastReconciliation(): Promise<{ last?: PastReconciliation }> {
    return this.http.json('GET', '/v1/operations/reconciliation');
  }
}
