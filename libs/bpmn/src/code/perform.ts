import { BpmnError } from '@countersign/handlers';
import type { Json } from '../json.js';
import type { Steps } from '../stepper/effects.js';
import type { Execution } from '../stepper/execution.js';
import { TRANSIENT } from '../stepper/state.js';
import type { Edits, Work } from './call.js';

/** What tells a listener, or a mapping's script, from the element's own work. */
export interface Aside {
  key: string;
  event?: string;
  /** Whether it is given the element's task. */
  ofTask?: boolean;
}

/** Has the engine do some work, and applies what that changed. */
export function* perform(execution: Execution, work: Work, aside?: Aside): Steps<Json> {
  const { instanceId, definitionId, businessKey } = execution.process;
  const result = yield {
    type: 'call-handler',
    work,
    instanceId,
    definitionId,
    businessKey,
    elementId: execution.node.id,
    idempotencyKey: aside ? `${execution.passKey}:${aside.key}` : execution.passKey,
    variables: execution.variables(),
    locals: Object.keys(execution.token.variables ?? {}),
    event: aside?.event,
    task: aside?.ofTask ? execution.token.task : undefined,
  };
  applyEdits(execution, result ?? {});
  if (result?.error) throw new BpmnError(result.error.code, result.error.message);
  return result?.value ?? null;
}

export function applyEdits(
  execution: Execution,
  { removed = [], locals = {}, variables = {}, transients = {}, task }: Edits,
): void {
  for (const name of removed) execution.removeVariable(name);
  for (const [name, value] of Object.entries(locals)) execution.setLocal(name, value);
  for (const [name, value] of Object.entries(variables)) execution.setVariable(name, value);
  for (const [name, value] of Object.entries(transients)) execution.setVariable(name, value, TRANSIENT);
  if (task) execution.token.task = task;
}
