import type { Change, FlowNode, Job, Run } from '@countersign/bpmn';
import { sql, type Transaction } from '@countersign/database';
import type { EngineContext } from '../context.js';
import { topicOf } from '../jobs/job-store.js';

const saveActivities = sql(`
  INSERT INTO activities SELECT * FROM json_populate_recordset(null::activities, $1)
  ON CONFLICT (instance_id, token_id) DO UPDATE SET ended_at = excluded.ended_at, delete_reason = excluded.delete_reason`);

const insertJobs = sql('INSERT INTO jobs SELECT * FROM json_populate_recordset(null::jobs, $1)');
const deleteJob = sql('DELETE FROM jobs WHERE id = $1');

/** What began and ended within one command is written once, or for a job not at all. */
export function writeHistoryAndJobs(context: EngineContext, tx: Transaction, rootId: string, run: Run): void {
  const now = new Date(run.context.now);
  const activities = new Map<number, object>();
  const added = new Map<string, Change & { job: Job }>();
  for (const change of run.changes) {
    if (change.type === 'activity-started') {
      activities.set(change.tokenId, { ...activityRow(change), started_at: now });
    } else if (change.type === 'activity-ended') {
      const times = { started_at: new Date(change.startedAt), ended_at: now };
      activities.set(change.tokenId, { ...activityRow(change), ...times, delete_reason: change.reason });
    } else if (change.type === 'job-added') {
      added.set(change.job.id, change);
    } else if (change.type === 'job-removed' && !added.delete(change.job.id)) {
      tx.send(deleteJob, [change.job.id]);
    }
  }
  if (activities.size > 0) tx.send(saveActivities, [JSON.stringify([...activities.values()])]);
  if (added.size === 0) return;

  const jobs = [...added.values()].map(({ job, node, instanceId, tokenId }) => ({
    ...jobRow(job, node, run.context.now),
    root_id: rootId,
    instance_id: instanceId,
    token_id: tokenId,
    suspended: run.state.suspended !== undefined,
  }));
  addJobs(context, tx, jobs);
}

export function addJobs(
  { db }: EngineContext,
  tx: Transaction,
  rows: (Record<string, unknown> & { timer: boolean })[],
): void {
  tx.send(insertJobs, [JSON.stringify(rows)]);
  for (const topic of new Set(rows.map(topicOf))) tx.afterCommit(() => db.wakeups.ring(topic));
}

function activityRow({ instanceId, tokenId, node }: Change): object {
  return {
    instance_id: instanceId,
    token_id: tokenId,
    element_id: node.id,
    type: node.type,
    name: node.name,
  };
}

export function jobRow(
  { id, kind, elementId, topic, priority = 0, dueAt }: Job,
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
    // A timer does all its work under the instance's lock, and must not queue behind a slow call.
    exclusive: node.exclusive && !timer && kind !== 'external',
    calls_handler: kind === 'enter' && (handler !== undefined || callsOut === true),
    created_at: new Date(now),
    run_at: new Date(dueAt),
    attempts: node.retry.attempts,
    attempts_left: node.retry.attempts,
    pause_ms: node.retry.pauseMs,
    // Running it again repeats work that was committed, so only a person decides to, one attempt at a time.
    ...(kind === 'resume' && {
      attempts: 1,
      attempts_left: 0,
      failure: 'It committed, and has not finished.',
    }),
  };
}
