import { Roles, type Caller } from '@countersign/auth';
import type { Execution, Variable } from '@countersign/bpmn';
import { Refusal } from '@countersign/runtime';
import { maySee, requireRole } from '../access.js';
import { attempt } from '../audit/attempts.js';
import type { Command } from '../commands/command.js';
import { LoadedRun } from '../commands/loaded-run.js';
import type { EngineContext } from '../context.js';
import { notFound } from '../denial.js';
import { executionIn } from '../events/events.js';
import { describeVariables, type DescribedVariable } from '../queries/variables.js';
import { loadInstance } from '../storage/instance-row.js';
import { checkSubmission, expectedBy, valuesOf } from '../tasks/submission.js';
import { requireUnguarded } from './guarded.js';

type Scope = DescribedVariable['scope'];

/**
 * The variables of a running execution, or of a process by its instance's id. `local` is the execution itself, and
 * `global` the scopes around it. A process has none around it, so there both mean its own.
 */
export class ExecutionVariables {
  constructor(private readonly context: EngineContext) {}

  /** With no scope, all that it sees. */
  async list(caller: Caller, executionId: string, scope?: Scope): Promise<DescribedVariable[]> {
    const { db } = this.context;
    const instance = await loadInstance(db, 'read', 'instance', instanceIdOf(executionId));
    if (!instance || !maySee(caller, instance)) throw notFound('process instance or execution', executionId);
    const execution = executionIn(await LoadedRun.resume(this.context, db, instance.state), executionId);
    const described = (scope ? holders(execution, scope) : execution.scopes).flatMap(({ id, token }) =>
      describeVariables(
        token.variables ?? {},
        token.types,
        scope ?? (id === execution.id ? 'local' : 'global'),
      ),
    );
    const nearest = new Map<string, DescribedVariable>();
    for (const variable of described) if (!nearest.has(variable.name)) nearest.set(variable.name, variable);
    return [...nearest.values()];
  }

  /** `only` requires that every one of them is new, or that every one exists. */
  set(
    caller: Caller,
    executionId: string,
    variables: Variable[],
    { scope = 'local', only }: { scope?: Scope; only?: 'new' | 'existing' } = {},
  ): Promise<void> {
    return this.change(caller, executionId, (command, execution) => {
      checkSubmission(variables, expectedBy(undefined, null));
      // A local variable would catch what the form then submits, and the process would never see it.
      if (scope === 'local' && execution.token.task && command.loaded.formAt(execution))
        throw Refusal.ofField('invalid', 'scope', 'must be global, since this task has a form');
      const scopes = holders(execution, scope);
      for (const { name, value, type } of variables) {
        const holder = scopes.find((candidate) => holds(candidate, name));
        if (holder && only === 'new') throw new Refusal('conflict', `The variable "${name}" exists already.`);
        if (!holder && only === 'existing') throw notFound('variable', name);
        (holder ?? scopes.at(-1))?.setLocal(name, value, type);
      }
      command.audit({ type: 'variables-set', execution: executionId, scope, variables: valuesOf(variables) });
    });
  }

  /** Removes one, or with no name all of the execution's own. */
  remove(caller: Caller, executionId: string, name?: string, scope: Scope = 'local'): Promise<void> {
    return this.change(caller, executionId, (command, execution) => {
      const names = name === undefined ? Object.keys(execution.token.variables ?? {}) : [name];
      const scopes = holders(execution, scope);
      for (const held of names) {
        const holder = scopes.find((candidate) => holds(candidate, held));
        if (!holder) throw notFound('variable', held);
        holder.removeVariable(held);
      }
      command.audit({ type: 'variables-removed', execution: executionId, scope, names });
    });
  }

  private change(
    caller: Caller,
    executionId: string,
    work: (command: Command, execution: Execution) => void,
  ): Promise<void> {
    return attempt(
      this.context,
      { caller, action: 'set variables of', lookup: 'instance', id: instanceIdOf(executionId) },
      async (command) => {
        requireRole(caller, 'set variables', Roles.modellers, Roles.operators);
        const execution = executionIn(command, executionId);
        command.requireActive();
        await requireUnguarded(command);
        work(command, execution);
      },
    );
  }
}

function instanceIdOf(executionId: string): string {
  return executionId.split(':')[0] ?? '';
}

/** Nearest first. */
function holders(execution: Execution, scope: Scope): Execution[] {
  return scope === 'local' || execution.token.process ? [execution] : execution.scopes.slice(1);
}

function holds({ token }: Execution, name: string): boolean {
  return Object.hasOwn(token.variables ?? {}, name);
}
