import type { Caller } from '@countersign/auth';
import { excludedUsers, type Execution } from '@countersign/bpmn';
import { sql, type Queryable } from '@countersign/database';
import { attempt } from '../audit/attempts.js';
import type { Command } from '../commands/command.js';
import type { EngineContext } from '../context.js';
import { Denial, notFound } from '../denial.js';
import { whyNotContribute, type OpenTask } from './rules.js';

export interface LockedTask extends OpenTask {
  command: Command;
  execution: Execution;
}

type Work = (open: LockedTask) => void | Promise<void>;

const ending = sql<{ assignee: string | null; delete_reason: string | null; ended_at: Date }>(
  'SELECT assignee, delete_reason, ended_at FROM tasks WHERE id = $1',
);

/** A person's command on an open task, under its instance's lock. */
export function onOpenTask(
  context: EngineContext,
  caller: Caller,
  taskId: string,
  action: string,
  work: Work,
): Promise<void> {
  return attempt(context, { caller, action, lookup: 'task', id: taskId }, async (command) => {
    const [execution] = command.run.with(`task ${taskId.toLowerCase()}`);
    const task = execution?.token.task;
    if (!execution || !task) throw await whyClosed(command.tx, taskId);
    command.requireActive();
    await work({
      command,
      execution,
      task,
      excluded: excludedUsers(execution),
      review: command.instance.review,
    });
  });
}

/** The same, for those who could take the task, and for supervisors. */
export function workOn(
  context: EngineContext,
  caller: Caller,
  taskId: string,
  action: string,
  work: Work,
): Promise<void> {
  return onOpenTask(context, caller, taskId, action, (open) => {
    const whyNot = whyNotContribute(open, caller);
    if (whyNot) throw new Denial(whyNot);
    return work(open);
  });
}

async function whyClosed(db: Queryable, taskId: string): Promise<Error> {
  const [task] = await db.query(ending, [taskId]);
  if (!task) return notFound('task', taskId);
  const when = task.ended_at.toISOString();
  const message =
    task.delete_reason === null
      ? `${task.assignee ?? 'Somebody'} completed this task at ${when}.`
      : `This task was closed at ${when}, and nothing that you sent was saved. ${task.delete_reason}`;
  return new Denial({ code: 'task-closed', message });
}
