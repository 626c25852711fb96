import { DEFAULT_RETRY, type Change, type FlowNode, type Job, type Run } from '@countersign/bpmn';
import { listWrite, rowWrite, sql, type Transaction } from '@countersign/database';
import type { EngineContext } from '../context.js';
import { topicOf } from '../jobs/job-store.js';

const insertJobs = listWrite('INSERT INTO jobs SELECT * FROM json_populate_recordset(null::jobs, $1)');
const deleteJob = rowWrite('DELETE FROM jobs WHERE id = $1', 'DELETE FROM jobs WHERE id = ANY($1)');
const nextInLine = sql(`
  UPDATE jobs SET in_line = false
  WHERE id = (SELECT id FROM jobs WHERE root_id = $1 AND in_line ORDER BY id LIMIT 1)`);

/**
 * A job that began and ended within one command is not written. With `inLine`, new exclusive jobs wait out of the
 * executor's sight, which would otherwise pass over a thousand of them each time that it took one.
 */
export function writeJobs(
  context: EngineContext,
  tx: Transaction,
  rootId: string,
  run: Run,
  { inLine }: { inLine: boolean },
): void {
  const added = new Map<string, Change & { job: Job }>();
  let lineMoves = false;
  for (const change of run.changes) {
    if (!('job' in change)) continue;
    const { job } = change;
    lineMoves ||= job.kind !== 'timer' && job.kind !== 'external';
    if (change.type === 'job-added') added.set(job.id, change);
    else if (!added.delete(job.id)) tx.send(deleteJob, [job.id]);
  }
  const rows = [...added.values()].map(({ job, node, instanceId, tokenId }) => {
    const row = jobRow(job, node, run.context.now);
    return {
      ...row,
      root_id: rootId,
      instance_id: instanceId,
      token_id: tokenId,
      suspended: run.state.suspended !== undefined,
      in_line: inLine && row.exclusive && row.attempts_left > 0,
    };
  });
  if (rows.length > 0) addJobs(context, tx, rows);
  if (inLine && lineMoves) callNextInLine(context, tx, rootId);
}

/** Call it under the instance's lock whenever one of its jobs comes, goes or fails, so that the line never stands still. */
export function callNextInLine({ db }: EngineContext, tx: Transaction, rootId: string): void {
  tx.send(nextInLine, [rootId]);
  tx.afterCommit(() => db.wakeups.ring('jobs'));
}

export function addJobs(
  { db }: EngineContext,
  tx: Transaction,
  rows: (Record<string, unknown> & { timer: boolean })[],
): void {
  tx.send(insertJobs, [JSON.stringify(rows)]);
  for (const topic of new Set(rows.map(topicOf))) tx.afterCommit(() => db.wakeups.ring(topic));
}

export function jobRow(
  { id, kind, elementId, topic, priority = 0, dueAt, retry = DEFAULT_RETRY }: Job,
  node: FlowNode,
  now: number,
) {
  const timer = kind === 'timer';
  const { handler, callsOut } = node.processor.traits ?? {};
  return {
    id,
    element_id: elementId,
    timer,
    topic,
    priority,
    suspended: false,
    in_line: false,
    // A timer does all its work under the instance's lock, and must not queue behind a slow call.
    exclusive: node.exclusive && !timer && kind !== 'external',
    calls_handler: kind === 'enter' && (handler !== undefined || callsOut === true),
    created_at: new Date(now),
    run_at: new Date(dueAt),
    attempts: retry.attempts,
    attempts_left: retry.attempts,
    pauses_ms: retry.pausesMs,
    // Running it again repeats work that was committed, so only a person decides to, one attempt at a time.
    ...(kind === 'resume' && {
      attempts: 1,
      attempts_left: 0,
      failure: 'It committed, and has not finished.',
    }),
  };
}
