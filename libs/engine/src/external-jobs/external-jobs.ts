import { Roles, type Caller } from '@countersign/auth';
import { BpmnError, type Run, type Variable } from '@countersign/bpmn';
import { sql, type Transaction } from '@countersign/database';
import { log } from '@countersign/runtime';
import { requireRole } from '../access.js';
import { LoadedRun } from '../commands/loaded-run.js';
import type { EngineContext } from '../context.js';
import { notAllowed, notFound } from '../denial.js';
import { asUuid } from '../ids.js';
import { requireNoOverwriting } from '../instances/overwriting.js';
import { NEXT_PAUSE_MS, storableFailure } from '../jobs/job-store.js';
import type { Row } from '../queries/listing.js';
import { typeOf } from '../queries/variables.js';
import { loadInstance } from '../storage/instance-row.js';
import { checkSubmission, expectedBy, valuesOf } from '../tasks/submission.js';
import { EXTERNAL_JOB_FIELDS, WORKERS } from './listing.js';

/** A lock is held by a worker's name together with the subject of its token. */
export interface Worker {
  caller: Caller;
  workerId: string;
}

const acquire = sql<Row & { root_id: string }>(`
  WITH j AS (
    UPDATE jobs SET lease = gen_random_uuid(), worker = $2, run_at = $4 WHERE id = ANY (ARRAY(
      SELECT id FROM jobs WHERE topic = $1 AND attempts_left > 0 AND NOT suspended AND run_at <= $3
      ORDER BY priority DESC, run_at LIMIT $5 FOR UPDATE SKIP LOCKED))
    RETURNING *)
  SELECT ${EXTERNAL_JOB_FIELDS}, j.root_id FROM j JOIN instances i ON i.id = j.instance_id ORDER BY j.id`);

const rootOf = sql<{ root_id: string }>('SELECT root_id FROM jobs WHERE id = $1 AND topic IS NOT NULL');
const holder = sql<{ worker: string | null }>(
  'SELECT CASE WHEN lease IS NOT NULL THEN worker END AS worker FROM jobs WHERE id = $1 AND topic IS NOT NULL FOR UPDATE',
);
const fail = sql<{ attempts_left: number }>(`
  UPDATE jobs SET lease = NULL, worker = NULL, failure = $2, attempts_left = coalesce($3, attempts_left - 1),
    run_at = $4::timestamptz + coalesce($5, ${NEXT_PAUSE_MS}) * interval '1 millisecond'
  WHERE id = $1 RETURNING attempts_left`);

/** Work that programs outside the service fetch and finish. A lock that runs out lets another worker take the job. */
export class ExternalJobs {
  constructor(private readonly context: EngineContext) {}

  async acquire(
    worker: Worker,
    { topic, lockMs, count }: { topic: string; lockMs: number; count: number },
  ): Promise<Row[]> {
    const { db, now } = this.context;
    const jobs = await db.query(acquire, [
      topic,
      nameOf(worker),
      new Date(now()),
      new Date(now() + lockMs),
      count,
    ]);
    const runs = new Map<string, Run>();
    for (const rootId of new Set(jobs.map(({ root_id }) => root_id))) {
      const instance = await loadInstance(db, 'read', 'instance', rootId);
      runs.set(rootId, (await LoadedRun.resume(this.context, db, instance?.state ?? null)).run);
    }
    return jobs.flatMap(({ root_id: rootId, ...job }) => {
      const [execution] = runs.get(rootId)?.with(`job ${job.id}`) ?? [];
      if (!execution) return [];
      const given =
        execution.processor.worker?.given?.(execution) ??
        Object.entries(execution.variables()).map(([name, value]) => ({
          name,
          value,
          type: execution.variableType(name),
        }));
      const variables = given.map(({ name, value, type }) => ({
        name,
        type: type ?? typeOf(value),
        value,
        scope: 'global',
      }));
      return { ...job, elementName: execution.node.name, idempotencyKey: execution.passKey, variables };
    });
  }

  /** With an `errorCode` it ends in that BPMN error. If what follows fails, the worker still has the job. */
  async finish(worker: Worker, id: string, variables: Variable[], errorCode?: string): Promise<void> {
    nameOf(worker);
    await this.context.locks.transaction(async (tx, lock) => {
      const [job] = await tx.query(rootOf, [asUuid(id)]);
      // The instance is always locked before its jobs.
      const command = job && (await lock('instance', job.root_id));
      await requireHolder(tx, worker, id);
      const [execution] = command?.run.with(`job ${id.toLowerCase()}`) ?? [];
      if (!command || !execution) throw notFound('external worker job', id);
      command.requireActive();
      checkSubmission(variables, expectedBy(undefined, null), { sealed: execution.process.sealed });
      const taken = execution.processor.worker?.taken?.(variables, execution) ?? variables;
      await requireNoOverwriting(command, execution, taken);
      for (const { name, value, type } of taken) execution.setVariable(name, value, type);
      execution.removeJobs((held) => held.id === id.toLowerCase());
      if (errorCode === undefined) execution.complete();
      else execution.fail(new BpmnError(errorCode));
      const { workerId, caller } = worker;
      command.audit({
        type: 'external-job-finished',
        element: execution.node.id,
        workerId,
        errorCode,
        variables: valuesOf(variables),
      });
      await command.finish(caller.subject);
    });
  }

  /** Uses up an attempt, unless `retries` says how many are left. With none left it is a dead letter. */
  fail(
    worker: Worker,
    id: string,
    { message, retries, pauseMs }: { message: string; retries?: number; pauseMs?: number },
  ): Promise<void> {
    const { db, now } = this.context;
    return db.transaction(async (tx) => {
      await requireHolder(tx, worker, id);
      const [job] = await tx.query(fail, [
        id,
        storableFailure(message),
        retries ?? null,
        new Date(now()),
        pauseMs ?? null,
      ]);
      if (job?.attempts_left === 0)
        log.error({ job: id, alert: 'dead-letter' }, 'a job has used up its attempts');
    });
  }

  /** Gives back one job, or all that the worker holds. */
  release(worker: Worker, id?: string): Promise<void> {
    const { db, now } = this.context;
    return db.transaction(async (tx) => {
      if (id !== undefined) await requireHolder(tx, worker, id);
      tx.send(
        `UPDATE jobs SET lease = NULL, worker = NULL, run_at = $3
         WHERE topic IS NOT NULL AND lease IS NOT NULL AND worker = $1 AND id = coalesce($2, id)`,
        [nameOf(worker), id ?? null, new Date(now())],
      );
    });
  }
}

function nameOf({ caller, workerId }: Worker): string {
  requireRole(caller, 'work on external jobs', WORKERS, Roles.operators);
  return JSON.stringify([caller.subject, workerId]);
}

async function requireHolder(tx: Transaction, worker: Worker, id: string): Promise<void> {
  const name = nameOf(worker);
  const [job] = await tx.query(holder, [asUuid(id)]);
  if (!job) throw notFound('external worker job', id);
  if (job.worker !== name) throw notAllowed(`${worker.workerId} does not hold a lock on the requested job.`);
}
