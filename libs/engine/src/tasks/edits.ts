import { Roles, type Caller } from '@countersign/auth';
import { changeTask, checkedTask, submitToTask, type Task, type Variable } from '@countersign/bpmn';
import { Refusal } from '@countersign/runtime';
import { requireRole } from '../access.js';
import type { EngineContext } from '../context.js';
import { Denial, notAllowed, notFound } from '../denial.js';
import { requireNoOverwriting } from '../instances/overwriting.js';
import { onOpenTask, workOn, type LockedTask } from './open-task.js';
import { decide, whyNotHold } from './rules.js';
import { checkSubmission, expectedBy, valuesOf } from './submission.js';

export type TaskChanges = Partial<
  Pick<Task, 'name' | 'description' | 'category' | 'priority' | 'dueAt' | 'followUpAt' | 'assignee' | 'owner'>
>;

export interface Candidate {
  family: 'users' | 'groups';
  name: string;
}

/** What can change about an open task without moving its process on. */
export class TaskEdits {
  constructor(private readonly context: EngineContext) {}

  /** Whoever could complete it may change its details. Only a supervisor changes its people, or a review at all. */
  update(caller: Caller, taskId: string, changes: TaskChanges): Promise<void> {
    return onOpenTask(this.context, caller, taskId, 'update', (open) => {
      const { command, execution, task } = open;
      const { assignee, ...details } = changes;
      const changed = Object.entries(details).filter(([name, value]) => task[name as keyof Task] !== value);
      const moves =
        assignee !== undefined && (assignee !== task.assignee || Object.keys(details).length === 0);
      const forSupervisors = moves || open.review !== null || changed.some(([name]) => name === 'owner');
      const after =
        forSupervisors || whyNotHold(open, caller)
          ? decide(open, caller, { action: 'assign', assignee: moves ? assignee : null }, execution.now)
          : task;
      if ('code' in after) throw new Denial(after);
      changeTask(execution, storable({ ...(moves ? after : task), ...Object.fromEntries(changed) }));
      if (moves) command.audit({ type: 'task-assigned', task: task.id, assignee });
      if (changed.length > 0)
        command.audit({ type: 'task-updated', task: task.id, changes: Object.fromEntries(changed) });
      if (changed.length > 0) execution.notify('update');
      if (moves && assignee !== task.assignee) execution.notify('assignment');
    });
  }

  setCandidate(caller: Caller, taskId: string, { family, name }: Candidate, wanted: boolean): Promise<void> {
    return onOpenTask(
      this.context,
      caller,
      taskId,
      'change the candidates of',
      ({ command, execution, task, review }) => {
        if (review) throw notAllowed('Only its model says who may take a review.');
        requireRole(caller, "change a task's candidates", Roles.supervisors);
        const list = family === 'users' ? 'candidateUsers' : 'candidateGroups';
        if (!wanted && !task[list].includes(name)) throw notFound('candidate', name);
        const after = storable({
          ...task,
          [list]: wanted ? [...task[list], name] : task[list].filter((other) => other !== name),
        });
        // A task with no candidates is open to every modeller.
        if (after.candidateUsers.length + after.candidateGroups.length === 0) {
          throw new Refusal('conflict', 'This is its last candidate. Add another first.');
        }
        changeTask(execution, after);
        command.audit({
          type: wanted ? 'candidate-added' : 'candidate-removed',
          task: task.id,
          family,
          name,
        });
        execution.notify('update');
      },
    );
  }

  /** With `create`, none may exist yet. Setting a variable is doing the task, as far as different people go. */
  setVariables(
    caller: Caller,
    taskId: string,
    variables: Variable[],
    { local, create }: { local: boolean; create: boolean },
  ): Promise<void> {
    return this.onVariables(caller, taskId, local, async ({ command, execution, task }) => {
      const form = command.loaded.formAt(execution);
      checkSubmission(variables, expectedBy(form, null), {
        scope: execution,
        sealed: execution.process.sealed,
        partial: true,
      });
      const held = local ? (execution.token.variables ?? {}) : execution.variables();
      const existing = create && variables.find(({ name }) => Object.hasOwn(held, name));
      if (existing) throw new Refusal('conflict', `The variable "${existing.name}" exists already.`);
      if (!form) await requireNoOverwriting(command, execution, variables);
      submitToTask(execution, caller.subject, local ? [] : variables);
      for (const { name, value, type } of local ? variables : []) execution.setLocal(name, value, type);
      command.audit({ type: 'variables-set', task: task.id, variables: valuesOf(variables) });
    });
  }

  /** Removes one of the task's own variables, or with no name all of them. */
  removeVariables(caller: Caller, taskId: string, name?: string): Promise<void> {
    return this.onVariables(caller, taskId, true, ({ command, execution, task }) => {
      const names = Object.keys(execution.token.variables ?? {}).filter(
        (held) => name === undefined || held === name,
      );
      if (name !== undefined && names.length === 0) throw notFound('variable of the task', name);
      for (const held of names) execution.removeVariable(held);
      command.audit({ type: 'variables-removed', task: task.id, names });
    });
  }

  /** A local variable would catch what the form then submits, and the process would never see it. */
  private onVariables(
    caller: Caller,
    taskId: string,
    local: boolean,
    work: (open: LockedTask) => void | Promise<void>,
  ): Promise<void> {
    return workOn(this.context, caller, taskId, 'set variables of', (open) => {
      const whyNot = whyNotHold(open, caller);
      if (whyNot) throw new Denial(whyNot);
      if (open.review)
        throw notAllowed("A review's variables are set only by completing it. Save a draft instead.");
      if (local && open.command.loaded.formAt(open.execution)) {
        throw Refusal.ofField('invalid', 'scope', 'must be global, since this task has a form');
      }
      return work(open);
    });
  }
}

function storable(task: Task): Task {
  try {
    return checkedTask(task);
  } catch (error) {
    throw new Refusal('invalid', (error as Error).message);
  }
}
