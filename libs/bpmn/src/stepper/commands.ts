import type { Json, JsonObject } from '../json.js';
import type { Execution } from './execution.js';
import { Run, type RunContext } from './run.js';
import type { Process, Task } from './state.js';

// What the outside can do to an instance. Each only plans; `step` then moves the tokens.

export interface Variable {
  name: string;
  value: Json;
  /** Given only if the JSON does not tell it. */
  type?: string | undefined;
}

export interface Start extends Pick<Process, 'instanceId' | 'definitionId' | 'businessKey'> {
  startedBy: string | null;
  variables: Variable[];
  /** Variables that nothing may change afterwards. */
  facts?: JsonObject;
}

export function startProcess(
  { startedBy, variables, facts = {}, ...identity }: Start,
  context: RunContext,
): Run {
  const run = new Run({ lastTokenId: 0, tokens: {} }, context);
  const { key, start } = context.model(identity.definitionId);
  const root = run.addToken({ elementId: key, process: { ...identity, passes: [], doneBy: [] } });
  for (const { name, value, type } of variables) root.setLocal(name, value, type);
  const initiator = start.processor.traits?.initiatorVariable;
  if (initiator) root.setLocal(initiator, startedBy);
  for (const [name, value] of Object.entries(facts)) root.setLocal(name, value);
  root.process.sealed = Object.keys(facts);
  if (startedBy) root.process.doneBy.push({ elementId: start.id, user: startedBy });
  run.plan('activate', root);
  return run;
}

export function changeTask(execution: Execution, task: Task): void {
  execution.token.task = task;
  execution.record({ type: 'task-changed', task });
}

/** Notes who worked on a task, whether completing it or resolving it as a delegate, and sets what they gave. */
export function submitToTask(execution: Execution, user: string, variables: Variable[]): void {
  const { process, token } = execution;
  if (!process.doneBy.some((done) => done.elementId === token.elementId && done.user === user)) {
    process.doneBy.push({ elementId: token.elementId, user });
  }
  for (const { name, value, type } of variables) execution.setVariable(name, value, type);
}

/** Returns false if the instance no longer holds the job. */
export function fireJob(run: Run, jobId: string): boolean {
  const [holder] = run.find(({ jobs }) => jobs?.some(({ id }) => id === jobId));
  if (holder) run.plan('fire', holder, jobId);
  return holder !== undefined;
}
