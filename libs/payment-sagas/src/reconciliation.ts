import { HEARTBEAT_MS } from '@countersign/saga';
import { scheduleActivity } from '@temporalio/workflow';

/** Counts only: a break may name an account, so the breaks themselves stay in PostgreSQL. */
export interface ReconciliationCounts {
  whole: boolean;
  breaks: number;
  ended: number;
  unfinished: number;
}

/** The workflow that the schedule starts. */
export function reconciliation(): Promise<ReconciliationCounts> {
  return scheduleActivity('reconcileBooks', [{}], {
    summary: 'Check the books, and keep the result',
    startToCloseTimeout: '12 hours',
    heartbeatTimeout: 10 * HEARTBEAT_MS,
    retry: { initialInterval: '1 minute', maximumAttempts: 6 },
  });
}
