import { sql, type Queryable } from '@countersign/database';
import { RUN_COLUMNS, workflowOf, type Diagnose, type Diagnosis, type Run } from '@countersign/saga-host';
import { PAYMENT_FILE } from '../files/file-saga.js';
import { stepUnderRepair, titleOfStep } from '../timeline/steps.js';
import { WAITING } from './waiting.js';

export interface StuckSaga extends Diagnosis {
  correlationId: string;
  saga: string;
  since: Date;
  /** It is an undo that is stuck. */
  undoing: boolean;
  stepTitle: string | undefined;
  workflowId: string;
}

export interface StuckSagas {
  total: number;
  /** The oldest. In an outage the others have the same cause, and each costs a call to Temporal. */
  items: StuckSaga[];
}

const SHOWN = 25;

// A file may rightly take days, so it counts only once it has asked for a repair.
const oldestFirst = sql<Run & { since: Date; repair: string | null; total: number }>(`
  SELECT ${RUN_COLUMNS}, stuck.since, repair.topic AS repair, count(*) OVER ()::int AS total
  FROM run LEFT JOIN LATERAL (
    SELECT topic, opened_at FROM conversation c
    WHERE c.correlation_id = run.correlation_id AND state = 'open' AND topic LIKE 'repair:%' AND opened_at >= run.status_at
    ORDER BY opened_at DESC LIMIT 1
  ) repair ON true,
  ${WAITING},
  LATERAL (SELECT CASE WHEN saga = '${PAYMENT_FILE}' THEN opened_at ELSE waiting.since END AS since) stuck
  WHERE ended_at IS NULL AND NOT in_chunk AND NOT on_people AND (repair.topic IS NOT NULL OR stuck.since < $1)
  ORDER BY stuck.since, run.correlation_id LIMIT ${SHOWN}`);

/** The sagas that have waited for no person and got nowhere since before `overdueAt`, or have asked for a repair. */
export async function stuckSagas(db: Queryable, diagnose: Diagnose, overdueAt: Date): Promise<StuckSagas> {
  const runs = await db.query(oldestFirst, [overdueAt]);
  const items = runs.map(async (run) => {
    const { correlationId, saga, since, unwinding, repair } = run;
    const workflowId = workflowOf(run);
    const diagnosis = await diagnose(workflowId);
    const step = diagnosis.step ?? stepUnderRepair(repair ?? '');
    const undoing = unwinding !== null && unwinding.status !== 'completed';
    return {
      correlationId,
      saga,
      since,
      undoing,
      ...diagnosis,
      step,
      stepTitle: step && titleOfStep(step),
      workflowId,
    };
  });
  return { total: runs[0]?.total ?? 0, items: await Promise.all(items) };
}
