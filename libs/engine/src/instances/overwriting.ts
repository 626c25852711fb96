import { isDeepStrictEqual } from 'node:util';
import type { Execution, Variable } from '@countersign/bpmn';
import type { Command } from '../commands/command.js';
import { notAllowed } from '../denial.js';
import { isGuarded } from './guarded.js';

/** What an approver says. Each says it anew, as in a review. */
const VOTE = ['decision', 'reason'];

/**
 * For what a task with no form, or a worker, sends. In a guarded instance that may add variables, but change only those
 * that the model names for it: any other may be what a second person has approved.
 */
export async function requireNoOverwriting(
  command: Command,
  execution: Execution,
  variables: Variable[],
): Promise<void> {
  const { worker, traits } = execution.processor;
  const named = worker?.targets ?? (traits?.differentFrom?.length ? VOTE : []);
  const changed = variables.find(
    (variable) => !named.includes(variable.name) && overwrites(execution, variable),
  );
  if (!changed || !(await isGuarded(command))) return;
  const who = worker ? 'a worker whose task has an out parameter for it' : 'a task whose form has it';
  throw notAllowed(
    `The variable "${changed.name}" is already set. In a guarded model, only ${who} may change it.`,
  );
}

/** The task's own variables end with it. A caller's count too, since a call may pass all of its variables back. */
function overwrites(execution: Execution, { name, value }: Variable): boolean {
  if (execution.localVariable(name) !== undefined) return false;
  for (let scope = execution.parent; scope; scope = scope.parent) {
    const held = scope.localVariable(name) ?? null;
    if (held !== null && !isDeepStrictEqual(held, value)) return true;
  }
  return false;
}
