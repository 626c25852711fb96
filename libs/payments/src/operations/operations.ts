import type { Caller } from '@countersign/auth';
import { sql, toJson, type Database } from '@countersign/database';
import { Refusal, correlationId as correlationIdSchema, log, parseOrRefuse } from '@countersign/runtime';
import type { Diagnose } from '@countersign/saga-host';
import { z } from 'zod';
import type { PaymentSide } from '../payment-side.js';
import type { Reconciliation } from '../reconciliation/reconcile.js';
import { PERIODS, activityOf, type Activity, type Period } from './activity.js';
import { reviewAges, type ReviewAges } from './review-ages.js';
import { stuckSagas, type StuckSagas } from './stuck.js';

export interface PastReconciliation extends Reconciliation {
  startedAt: Date;
  endedAt: Date;
  runBy: string;
}

interface Parts extends Pick<PaymentSide, 'host' | 'reconcile'> {
  db: Database;
  diagnose: Diagnose;
  retryTailMs: number;
}

const periods = Object.keys(PERIODS) as Period[];
export const activityRequest = z.strictObject({
  period: z.enum(periods, `must be one of ${periods.join(', ')}`).default('day'),
});

const keepResult = sql(`
  INSERT INTO last_reconciliation AS last (started_at, ended_at, run_by, result) VALUES ($1, $2, $3, $4)
  ON CONFLICT (only_row) DO UPDATE SET (started_at, ended_at, run_by, result) = ($1, $2, $3, $4)
  WHERE last.started_at <= $1`);
const lastResult = sql<Omit<PastReconciliation, keyof Reconciliation> & { result: Reconciliation }>(
  'SELECT started_at AS "startedAt", ended_at AS "endedAt", run_by AS "runBy", result FROM last_reconciliation',
);

/** What operators ask about the whole service. */
export class Operations {
  constructor(private readonly parts: Parts) {}

  async stuck(): Promise<StuckSagas> {
    const { db, host, diagnose, retryTailMs } = this.parts;
    const overdueAt = new Date(Date.now() - retryTailMs);
    // Waiting out a pause is not being stuck, so until one is well over only a call for repair counts.
    const { paused, at } = (await host.pause?.state()) ?? {};
    const excused = paused === true || (at !== undefined && new Date(at) > overdueAt);
    return stuckSagas(db, diagnose, excused ? new Date(0) : overdueAt);
  }

  /** Cuts short the wait after a refusal, or starts a workflow if there is none. It decides nothing, so it is always safe. */
  async retry(correlationId: string): Promise<void> {
    const { runs, workflows } = this.parts.host;
    const run = correlationIdSchema.safeParse(correlationId).success
      ? await runs.find(correlationId)
      : undefined;
    if (!run) throw new Refusal('not-found', 'There is no saga under that CorrelationID.');
    if (run.endedAt) throw new Refusal('conflict', `It has ended meanwhile, as ${run.status}.`);
    if (run.inChunk) throw new Refusal('conflict', `Its file runs it. Retry the file, ${run.batchId ?? ''}.`);
    if (!(await workflows.wake(run))) await workflows.start(run);
  }

  async activity(sent: unknown): Promise<Activity & { reviews: ReviewAges }> {
    const { period } = parseOrRefuse(activityRequest, sent);
    const { db } = this.parts;
    const now = new Date();
    const [activity, reviews] = await Promise.all([activityOf(db, period, now), reviewAges(db, now)]);
    return { ...activity, reviews };
  }

  /** Keeps the result, unless that of a run which began later is there already. */
  async reconcile({ subject }: Caller): Promise<Reconciliation> {
    const startedAt = new Date();
    const result = await this.parts.reconcile();
    // Breaks that have been found must be told, whatever else is broken.
    await this.parts.db
      .query(keepResult, [startedAt, new Date(), subject, toJson(result)])
      .catch((err: unknown) => log.error({ err }, 'the result of a reconciliation could not be kept'));
    return result;
  }

  async lastReconciliation(): Promise<PastReconciliation | undefined> {
    const [last] = await this.parts.db.query(lastResult);
    if (!last) return undefined;
    const { result, ...run } = last;
    return { ...result, ...run };
  }
}
