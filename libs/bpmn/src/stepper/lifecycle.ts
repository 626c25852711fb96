import type { Flow } from '../model.js';
import { isActivity } from '../reading/read-node.js';
import type { Steps } from './effects.js';
import type { Execution } from './execution.js';

// Every element goes the same way: arrive, activate, (wait,) complete, leave. Or it is cancelled.

export function arrive(execution: Execution): void {
  const { token, node } = execution;
  if (isActivity(node.type)) token.pass = countPass(execution);
  if (node.asyncBefore) execution.addJob({ kind: 'enter', elementId: node.id, dueAt: execution.now });
  else execution.run.plan('activate', execution);
}

export function* activate(execution: Execution): Steps {
  const { token, node, run } = execution;
  if (token.phase === 'arriving' && node.processor.join && node.incoming.length > 1) {
    token.phase = 'joining';
    return;
  }
  token.phase = 'active';
  token.startedAt = execution.now;
  execution.record({ type: token.process ? 'process-started' : 'activity-started' });
  if (!node.optional) {
    yield* enter(execution);
    return;
  }

  const snapshot = run.snapshot();
  yield { type: 'savepoint' };
  try {
    yield* enter(execution);
  } catch (error) {
    yield { type: 'rollback-to-savepoint' };
    run.restore(snapshot);
    finish(execution, `Failed, and is optional: ${error instanceof Error ? error.message : String(error)}`);
    return;
  }
  yield { type: 'release-savepoint' };
}

function* enter(execution: Execution): Steps {
  const { node } = execution;
  for (const [name, value] of node.inputs) execution.setLocal(name, value(execution));
  for (const event of node.boundaryEvents) event.processor.arm?.(execution, event);
  if (node.processor.enter) yield* node.processor.enter(execution) ?? [];
  else execution.complete();
}

export function complete(execution: Execution): void {
  for (const [name, value] of execution.node.outputs) execution.parent?.setVariable(name, value(execution));
  finish(execution, null);
}

function finish(execution: Execution, reason: string | null): void {
  end(execution, reason);
  const { node } = execution;
  if (node.asyncAfter) execution.addJob({ kind: 'leave', elementId: node.id, dueAt: execution.now });
  else leave(execution);
}

export function leave(execution: Execution): void {
  const { node, parent, run } = execution;
  const flows = node.processor.choose?.(execution) ?? flowsThatHold(execution);
  run.removeToken(execution);
  if (!parent) return;
  for (const { target, id } of flows) parent.spawn(target, id);
  if (run.childrenOf(parent.id).size > 0) return;
  parent.token.endedAtElement = node.id;
  parent.complete();
}

/** Removes a token and everything inside it, with their tasks and jobs. Nothing follows from it. */
export function cancel(execution: Execution, reason: string): void {
  for (const child of execution.children) cancel(child, reason);
  end(execution, reason);
  execution.run.removeToken(execution);
}

function end(execution: Execution, reason: string | null): void {
  const { token } = execution;
  execution.removeJobs();
  if (token.task) execution.record({ type: 'task-ended', task: token.task, reason });
  if (token.process) {
    execution.record({ type: 'process-ended', token, endElementId: token.endedAtElement ?? null, reason });
  } else if (token.phase === 'active' && token.startedAt !== undefined) {
    execution.record({ type: 'activity-ended', startedAt: token.startedAt, reason });
  }
  token.task = token.awaits = undefined;
  token.phase = 'leaving';
}

/** The flows whose conditions hold, at most `limit` of them, or else the default flow. */
export function flowsThatHold(execution: Execution, limit = Infinity): Flow[] {
  const { outgoing, defaultFlow } = execution.node;
  const flows: Flow[] = [];
  for (const flow of outgoing) {
    if (flows.length < limit && flow !== defaultFlow && (flow.condition?.holds(execution) ?? true))
      flows.push(flow);
  }
  if (flows.length > 0 || outgoing.length === 0) return flows;
  if (defaultFlow) return [defaultFlow];
  throw new Error('No outgoing flow has a condition that holds, and there is no default flow.');
}

function countPass({ process, token: { elementId } }: Execution): number {
  const counter = process.passes.find((pass) => pass.elementId === elementId);
  if (counter) return ++counter.count;
  process.passes.push({ elementId, count: 1 });
  return 1;
}
