import type { Caller } from '@countersign/auth';
import { changeTask, excludedUsers, type JsonObject, type Variable } from '@countersign/bpmn';
import type { Queryable } from '@countersign/database';
import { maySee } from '../access.js';
import { LoadedRun } from '../commands/loaded-run.js';
import type { EngineContext } from '../context.js';
import { Denial, notFound, type WhyNot } from '../denial.js';
import { describeVariables, type DescribedVariable } from '../queries/variables.js';
import { loadInstance, type Lookup } from '../storage/instance-row.js';
import { onOpenTask } from './open-task.js';
import { decide, whyNotContribute, type Move } from './rules.js';
import { expectedBy, valuesOf } from './submission.js';
import { submit } from './submit.js';

/** An open task as one caller finds it. */
export interface TaskDetail {
  id: string;
  fields: string[] | null;
  decisions: string[];
  form: JsonObject | null;
  /** Whether the caller could complete it now. */
  mayAct: boolean;
  whyNot: WhyNot | null;
  /** Whether they could comment on it, attach to it and ask about it. */
  mayContribute: boolean;
  variables: DescribedVariable[];
}

const EVENTS: Record<Move['action'], string> = {
  claim: 'task-claimed',
  unclaim: 'task-unclaimed',
  assign: 'task-assigned',
  delegate: 'task-delegated',
  resolve: 'task-resolved',
  complete: 'task-completed',
};

export class Tasks {
  constructor(private readonly context: EngineContext) {}

  /** `variables` count only when completing or resolving. If anything that follows fails, the task stays as it was. */
  act(caller: Caller, taskId: string, move: Move, variables: Variable[] = []): Promise<void> {
    return onOpenTask(this.context, caller, taskId, move.action, async (open) => {
      const { command, execution, task } = open;
      const after = decide(open, caller, move, execution.now);
      if ('code' in after) throw new Denial(after);
      changeTask(execution, after);
      const event = { type: EVENTS[move.action], task: task.id };
      const completes = move.action === 'complete';
      if (completes || move.action === 'resolve') {
        await submit(open, caller, variables, { completes });
        command.audit({ ...event, variables: valuesOf(variables) });
      } else {
        command.audit({ ...event, assignee: after.assignee });
      }
      if (after.assignee !== task.assignee)
        execution.notify(completes ? 'claimed to complete' : 'assignment');
      if (completes) execution.complete();
    });
  }

  /** Claims it unless somebody was quicker, or the caller may not. Neither is a refused attempt: they did not choose it. */
  claimIfFree(caller: Caller, taskId: string): Promise<boolean> {
    return this.context.locks.transaction(async (_tx, lock) => {
      const command = await lock('task', taskId);
      const [execution] = command?.run.with(`task ${taskId}`) ?? [];
      const task = execution?.token.task;
      if (!command || !task || task.assignee || command.run.state.suspended) return false;
      const open = { task, excluded: excludedUsers(execution), review: command.instance.review };
      const after = decide(open, caller, { action: 'claim', assignee: caller.subject }, execution.now);
      if ('code' in after) return false;
      changeTask(execution, after);
      command.audit({ type: EVENTS.claim, task: task.id, assignee: after.assignee });
      execution.notify('assignment');
      await command.finish(caller.subject);
      return true;
    });
  }

  /** The open tasks of an instance, or of the instance that a task is in. */
  async details(
    caller: Caller,
    lookup: Lookup,
    id: string,
    db: Queryable = this.context.db,
  ): Promise<TaskDetail[]> {
    const instance = await loadInstance(db, 'read', lookup, id);
    if (!instance || !maySee(caller, instance)) return [];
    const { review } = instance;
    const loaded = await LoadedRun.resume(this.context, db, instance.state);
    return loaded.run
      .find(({ task }) => task && (lookup === 'instance' || task.id === id.toLowerCase()))
      .flatMap((execution) => {
        const { task } = execution.token;
        if (!task) return [];
        const { form, fields, decisions } = expectedBy(loaded.formAt(execution), review);
        const open = { task, excluded: excludedUsers(execution), review };
        const after = decide(open, caller, { action: 'complete' }, execution.now);
        const types = Object.fromEntries(
          execution.scopes.flatMap(({ token }) => Object.entries(token.types ?? {})),
        );
        return {
          id: task.id,
          fields: fields ?? null,
          decisions,
          form: form?.schema ?? null,
          mayAct: !('code' in after),
          whyNot: 'code' in after ? after : null,
          mayContribute: !whyNotContribute(open, caller),
          variables: describeVariables(execution.variables(), types, 'global').map((variable) =>
            Object.hasOwn(execution.token.variables ?? {}, variable.name)
              ? { ...variable, scope: 'local' as const }
              : variable,
          ),
        };
      });
  }

  async detail(caller: Caller, taskId: string): Promise<TaskDetail> {
    const [detail] = await this.details(caller, 'task', taskId);
    if (!detail) throw notFound('task', taskId);
    return detail;
  }
}
