import type { Change, Job, Run } from '@countersign/bpmn';
import { sql, type Transaction } from '@countersign/database';
import type { EngineContext } from '../context.js';
import { topicOf } from '../jobs/job-store.js';

const saveActivities = sql(`
  INSERT INTO activities SELECT * FROM json_populate_recordset(null::activities, $1)
  ON CONFLICT (instance_id, token_id) DO UPDATE SET ended_at = excluded.ended_at, delete_reason = excluded.delete_reason`);

const insertJobs = sql('INSERT INTO jobs SELECT * FROM json_populate_recordset(null::jobs, $1)');
const deleteJob = sql('DELETE FROM jobs WHERE id = $1');

/** What began and ended within one command is written once, or for a job not at all. */
export function writeHistoryAndJobs({ db }: EngineContext, tx: Transaction, rootId: string, run: Run): void {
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

  const jobs = [...added.values()].map((change) => ({ ...jobRow(change), root_id: rootId, created_at: now }));
  tx.send(insertJobs, [JSON.stringify(jobs)]);
  for (const topic of new Set(jobs.map(topicOf))) tx.afterCommit(() => db.wakeups.ring(topic));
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

function jobRow({ job, instanceId, tokenId, node }: Change & { job: Job }) {
  const timer = job.kind === 'timer';
  return {
    id: job.id,
    instance_id: instanceId,
    token_id: tokenId,
    element_id: job.elementId,
    timer,
    // A timer does all its work under the instance's lock, and must not queue behind a slow call.
    exclusive: node.exclusive && !timer && job.kind !== 'external',
    topic: job.topic,
    suspended: false,
    calls_handler: job.kind === 'enter' && node.processor.traits?.handler !== undefined,
    run_at: new Date(job.dueAt),
    attempts: node.retry.attempts,
    attempts_left: node.retry.attempts,
    pause_ms: node.retry.pauseMs,
  };
}
