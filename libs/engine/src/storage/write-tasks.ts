import { Execution, type Change, type Run, type Task } from '@countersign/bpmn';
import { listWrite, rowWrite, type Transaction } from '@countersign/database';
import { principal } from '../access.js';
import { laneKey } from '../inbox/lanes.js';
import { summaryOf } from '../inbox/summary.js';
import { barredFrom } from '../tasks/rules.js';
import type { InstanceRow } from './instance-row.js';

const saveTasks = listWrite(`
  INSERT INTO tasks SELECT * FROM json_populate_recordset(null::tasks, $1)
  ON CONFLICT (id) DO UPDATE SET assignee = excluded.assignee, claimed_at = excluded.claimed_at, owner = excluded.owner,
    delegation = excluded.delegation, excluded_users = excluded.excluded_users, ended_at = excluded.ended_at,
    delete_reason = excluded.delete_reason, name = excluded.name, description = excluded.description,
    category = excluded.category, priority = excluded.priority, due_at = excluded.due_at, follow_up_at = excluded.follow_up_at,
    candidate_users = excluded.candidate_users, candidate_groups = excluded.candidate_groups`);

// Each row is looked up by itself: a prepared plan for a join could settle on scanning the table while it is still small.
const unlist = rowWrite(
  'DELETE FROM inbox WHERE principal = $1 AND task_id = $2',
  `DELETE FROM inbox WHERE ctid = ANY (ARRAY(
    SELECT (SELECT ctid FROM inbox WHERE principal = name AND task_id = id) FROM unnest($1::text[], $2::uuid[]) gone (name, id)))`,
);
const list = listWrite('INSERT INTO inbox SELECT * FROM json_populate_recordset(null::inbox, $1)');

type TaskChange = Extract<Change, { task: Task }>;

/** Writes each task that changed, as it ended up, and moves it between inboxes. Adds to `instance.involved`. */
export function writeTasks(tx: Transaction, instance: InstanceRow, run: Run, before: Task[]): void {
  const latest = new Map<string, TaskChange>();
  const involved = new Set(instance.involved);
  for (const change of run.changes) {
    if (!('task' in change)) continue;
    const { task } = change;
    latest.set(task.id, change);
    // Handing a review to somebody by name does not let them see it: their groups must.
    const named = change.type === 'task-created' || !instance.review;
    const people = named ? [task.assignee ?? [], task.owner ?? []].flat().map(principal.user) : [];
    for (const name of [...candidatesOf(task), ...people]) involved.add(name);
  }
  if (latest.size === 0) return;
  instance.involved = [...involved];
  tx.send(saveTasks, [JSON.stringify([...latest.values()].map((change) => rowOf(change, instance, run)))]);

  for (const task of before.filter(({ id }) => latest.has(id))) {
    for (const name of listedUnder(task)) tx.send(unlist, [name, task.id]);
  }
  const listings = [...latest.values()].flatMap((change) => listingsOf(change, instance, run));
  if (listings.length > 0) tx.send(list, [JSON.stringify(listings)]);
}

function listedUnder(task: Task): string[] {
  const names = task.assignee ? [principal.assignee(task.assignee)] : candidatesOf(task);
  return names.length > 0 ? names : [principal.nobody];
}

function listingsOf({ type, task, tokenId }: TaskChange, { review }: InstanceRow, run: Run): object[] {
  if (type === 'task-ended') return [];
  const execution = new Execution(run, tokenId);
  const { cause, ...summary } = summaryOf(execution, task, !!review);
  const barred = unlessEmpty(barredFrom(execution, review));
  return listedUnder(task).map((name) => ({
    principal: name,
    lane: laneKey({ principal: name, review: !!review, cause }),
    task_id: task.id,
    due_at: dateOf(task.dueAt),
    priority: task.priority,
    barred,
    ...summary,
  }));
}

function candidatesOf({ candidateUsers, candidateGroups }: Task): string[] {
  return [...candidateUsers.map(principal.user), ...candidateGroups.map(principal.group)];
}

function rowOf(change: TaskChange, instance: InstanceRow, run: Run): object {
  const { task, instanceId, tokenId, node } = change;
  return {
    id: task.id,
    root_id: instance.id,
    instance_id: instanceId,
    token_id: tokenId,
    element_id: node.id,
    name: task.name,
    description: task.description,
    category: task.category,
    form_key: task.formKey,
    priority: task.priority,
    created_at: dateOf(task.createdAt),
    due_at: dateOf(task.dueAt),
    follow_up_at: dateOf(task.followUpAt),
    claimed_at: dateOf(task.claimedAt),
    assignee: task.assignee,
    owner: task.owner,
    delegation: task.delegation,
    candidate_users: unlessEmpty(task.candidateUsers),
    candidate_groups: unlessEmpty(task.candidateGroups),
    ...(change.type === 'task-ended'
      ? { ended_at: dateOf(run.context.now), delete_reason: change.reason }
      : { excluded_users: unlessEmpty(barredFrom(new Execution(run, tokenId), instance.review)) }),
  };
}

function unlessEmpty(names: string[]): string[] | null {
  return names.length > 0 ? names : null;
}

function dateOf(time: number | null): Date | null {
  return time === null ? null : new Date(time);
}
