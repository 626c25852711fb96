import { StepError } from '@countersign/bpmn';
import type { Transaction } from '@countersign/database';
import { log } from '@countersign/runtime';
import type { EngineContext } from '../context.js';
import { storableFailure } from '../jobs/job-store.js';
import { loadInstance, type InstanceRow } from '../storage/instance-row.js';

/** A step failed after a commit in mid-segment. The instance exists, and waits at that commit as a dead letter. */
export class PartlyCommitted extends StepError {
  constructor(
    readonly instanceId: string,
    { elementId, cause }: StepError,
  ) {
    super(elementId, cause);
  }
}

const lastCommits = new WeakMap<Transaction, { id: string; elementId: string }>();

/** What `error` means if `tx` has committed in mid-segment, after which running it again would repeat that part. */
export function afterCommitting(tx: Transaction, error: unknown): PartlyCommitted | undefined {
  const last = lastCommits.get(tx);
  return last && new PartlyCommitted(last.id, new StepError(last.elementId, error));
}

/** Commits, goes on in a new transaction on the same connection, and locks the instance again. */
export async function commitSoFar(
  { db }: EngineContext,
  tx: Transaction,
  id: string,
  elementId: string,
): Promise<InstanceRow> {
  // After a failed write, COMMIT would roll back without a word. Any other statement says so.
  await tx.query('SELECT');
  lastCommits.set(tx, { id, elementId });
  const [, instance] = await Promise.all([
    tx.query('COMMIT AND CHAIN'),
    loadInstance(tx, 'lock', 'instance', id),
  ]);
  if (!instance) throw new Error(`Expected the instance ${id} to have been committed.`);
  for (const topic of ['jobs', 'timers']) db.wakeups.ring(topic);
  return instance;
}

/** Undoes what followed the last commit, and notes on its dead letter what went wrong. */
export async function keepFailure(
  tx: Transaction,
  instanceId: string,
  jobId: string,
  error: StepError,
): Promise<PartlyCommitted> {
  await Promise.all([
    tx.query('ROLLBACK AND CHAIN'),
    tx.query('UPDATE jobs SET failure = $2 WHERE id = $1', [jobId, storableFailure(error.message)]),
    tx.query('COMMIT AND CHAIN'),
  ]);
  log.error(
    { job: jobId, element: error.elementId, alert: 'dead-letter' },
    'a segment failed after it had committed',
  );
  return new PartlyCommitted(instanceId, error);
}
