import { admit } from '../events/catching.js';
import type { JsonObject } from '../json.js';
import { noteDoneBy } from './different-people.js';
import type { Execution } from './execution.js';
import { Run, type RunContext } from './run.js';
import type { Process, Task, Variable } from './state.js';

export type { Variable };

// What the outside can do to an instance. Each only plans; `step` then moves the tokens.

export interface Start extends Pick<Process, 'instanceId' | 'definitionId' | 'businessKey' | 'causeKey'> {
  startedBy: string | null;
  variables: Variable[];
  /** Variables that nothing may change afterwards. */
  facts?: JsonObject;
  /** The start event whose trigger has happened. */
  startAt?: string;
  /** Whether a job does all the work, so that a failure is not its trigger's. */
  async?: boolean | undefined;
  triggerDepth?: number;
}

export function startProcess({ triggerDepth = 0, ...start }: Start, context: RunContext): Run {
  const run = new Run({ lastTokenId: 0, tokens: {} }, context);
  run.triggerDepth = triggerDepth;
  addProcess(run, start);
  return run;
}

/** Adds the token of a process: the root, or one that `caller` calls. */
export function addProcess(run: Run, start: Start & { name?: string }, caller?: Execution): void {
  const { startedBy, variables, facts = {}, startAt, async, name, ...identity } = start;
  const { key, nodes, start: plainStart } = run.context.model(identity.definitionId);
  const event = nodes.get(startAt ?? '') ?? plainStart;
  const process = { ...identity, doneBy: startedBy ? [{ elementId: event.id, user: startedBy }] : [] };
  const root = run.addToken({ elementId: key, parentId: caller?.id, process, startAt: event.id });
  root.record({
    type: 'process-started',
    token: root.token,
    callerId: caller?.process.instanceId ?? null,
    name,
  });
  for (const { name, value, type } of startAt ? admit(event, variables, root) : variables)
    root.setLocal(name, value, type);
  const initiator = event.processor.traits?.initiatorVariable;
  if (initiator) root.setLocal(initiator, startedBy);
  for (const [name, value] of Object.entries(facts)) root.setLocal(name, value);
  root.process.sealed = Object.keys(facts);
  if (async) root.addJob({ kind: 'enter', elementId: event.id, dueAt: root.now });
  else run.plan('activate', root);
}

export function changeTask(execution: Execution, task: Task): void {
  execution.token.task = task;
  execution.record({ type: 'task-changed', task });
}

/** Notes who worked on a task, whether completing it or resolving it as a delegate, and sets what they gave. */
export function submitToTask(execution: Execution, user: string, variables: Variable[]): void {
  noteDoneBy(execution, user);
  for (const { name, value, type } of variables) execution.setVariable(name, value, type);
}

/** Returns false if the instance no longer holds the job. */
export function fireJob(run: Run, jobId: string): boolean {
  const [holder] = run.with(`job ${jobId}`);
  if (holder) run.plan('fire', holder, jobId);
  return holder !== undefined;
}

export function setSuspended(run: Run, suspended: boolean): void {
  run.agenda.push(...(run.state.suspended ?? []));
  run.state.suspended = suspended ? [] : undefined;
}
