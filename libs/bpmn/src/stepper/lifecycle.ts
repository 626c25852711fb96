import type { Action } from '../code/read-code.js';
import { noteCompensable } from '../events/compensation.js';
import { arm, disarm, eventsAwaitedBy } from '../events/waiting.js';
import type { Flow } from '../model.js';
import { isSkippingOn } from '../reading/condition.js';
import { isActivity } from '../reading/read-node.js';
import type { Steps } from './effects.js';
import { end } from './ending.js';
import type { Execution } from './execution.js';
import { openUndoPoint } from './undo-points.js';

// Every element goes the same way: arrive, activate, execute, (wait,) complete, leave. Or it is interrupted.

export function* arrive(execution: Execution): Steps {
  const { token, node, run } = execution;
  if (isActivity(node.type) || node.event || node.handlers.length > 0) token.pass ??= countPass(execution);
  if (isAsync(execution, 'asyncBefore')) {
    execution.addJob({ kind: 'enter', elementId: node.id, dueAt: execution.now });
    return;
  }
  if (commitsAlone(execution)) yield { type: 'commit', resume: { type: 'activate', tokenId: execution.id } };
  run.plan('activate', execution);
}

export function* activate(execution: Execution): Steps {
  const { token, node, isLoopBody } = execution;
  if (token.phase === 'arriving' && node.processor.join && node.incoming.length > 1) {
    token.phase = 'joining';
    execution.reindex();
    execution.run.stirred.add(token.parentId ?? 0);
    return;
  }
  token.phase = 'active';
  token.startedAt = execution.now;
  if (!token.process && !isLoopBody) execution.record({ type: 'activity-started' });
  if (!isLoopBody) {
    if (node.optional) yield* openUndoPoint(execution);
    for (const [name, value] of node.inputs) execution.setLocal(name, yield* value(execution));
    yield* runAll(node.listeners.start, execution);
  }
  for (const event of eventsAwaitedBy(execution)) arm(execution, event);
  yield* execute(execution);
}

export function* execute(execution: Execution): Steps {
  const { node, processor, run } = execution;
  if (!processor.enter || isSkipped(execution)) {
    execution.complete();
    return;
  }
  if (node.optional && !execution.isLoopBody && run.undoPoints.at(-1)?.tokenId !== execution.id) {
    yield* openUndoPoint(execution);
  }
  run.working = execution.id;
  try {
    yield* processor.enter(execution) ?? [];
  } finally {
    run.working = undefined;
  }
}

export function* complete(execution: Execution): Steps {
  const { node } = execution;
  // An event may have put a token into it since this was planned. It completes when that has gone.
  if (execution.token.phase !== 'active' || !execution.isEmpty) return;
  if (!execution.isLoopBody) {
    yield* node.processor.exit?.(execution) ?? [];
    yield* runAll(node.listeners.end, execution);
    for (const [name, value] of node.outputs) execution.parent?.setVariable(name, yield* value(execution));
    noteCompensable(execution);
  }
  yield* finish(execution, null);
}

export function* finish(execution: Execution, reason: string | null): Steps {
  end(execution, reason);
  const { node, run } = execution;
  if (isAsync(execution, 'asyncAfter')) {
    execution.addJob({ kind: 'leave', elementId: node.id, dueAt: execution.now });
  } else if (node.optional) {
    run.plan('leave', execution);
  } else {
    yield* leave(execution);
  }
}

export function* leave(execution: Execution): Steps {
  const { node, run } = execution;
  const alone = execution.token.loopIndex === undefined;
  // The next activity commits before it begins, which serves for this one too.
  const nextCommits = node.outgoing.length > 0 && node.outgoing.every(leadsStraightToActivity);
  if (commitsAlone(execution) && !(alone && nextCommits)) {
    yield { type: 'commit', resume: { type: 'leave', tokenId: execution.id } };
  }
  const flows = alone ? yield* node.processor.choose?.(execution) ?? flowsThatHold(execution) : [];
  for (const flow of flows) yield* runAll(flow.listeners, execution);
  const { parent } = execution;
  if (parent) yield* parent.processor.childEnded?.(parent, execution) ?? [];
  run.removeToken(execution);
  if (!parent) return;
  for (const { target, id } of flows) parent.spawn(target, { via: id });
  const { eventStarts } = parent.node;
  // As in Flowable, a scope in which only event sub-processes still run starts no more of them.
  if (
    flows.length === 0 &&
    eventStarts.length > 0 &&
    !parent.isLoopBody &&
    parent.children.every((child) => child.node.triggeredByEvent)
  ) {
    disarm(parent, (id) => eventStarts.some((start) => start.id === id));
  }
  if (!parent.isEmpty) return;
  parent.token.endedAtElement = node.id;
  if (parent.processor.emptied) yield* parent.processor.emptied(parent) ?? [];
  else parent.complete();
}

/** The flows whose conditions hold, at most `limit` of them, or else the default flow. */
export function* flowsThatHold(execution: Execution, limit = Infinity): Steps<Flow[]> {
  const { outgoing, defaultFlow } = execution.node;
  const flows: Flow[] = [];
  for (const flow of outgoing) {
    if (
      flows.length < limit &&
      flow !== defaultFlow &&
      (!flow.condition || (yield* flow.condition.holds(execution)))
    )
      flows.push(flow);
  }
  if (flows.length > 0 || outgoing.length === 0) return flows;
  if (defaultFlow) return [defaultFlow];
  throw new Error('No outgoing flow has a condition that holds, and there is no default flow.');
}

function* runAll(actions: readonly Action[], execution: Execution): Steps {
  for (const action of actions) yield* action.run(execution);
}

function isAsync({ node, isLoopBody }: Execution, when: 'asyncBefore' | 'asyncAfter'): boolean {
  return node.loop ? node.loop[when][isLoopBody ? 'whole' : 'each'] : node[when];
}

/** What is inside an optional activity can be undone with it, and so cannot commit. */
function commitsAlone({ model, node, isLoopBody, run }: Execution): boolean {
  return (
    model.transaction === 'activity' && isActivity(node.type) && !isLoopBody && run.undoPoints.length === 0
  );
}

function leadsStraightToActivity({ condition, listeners, target }: Flow): boolean {
  return !condition && listeners.length === 0 && isActivity(target.type) && !target.loop;
}

function isSkipped(execution: Execution): boolean {
  const { skip } = execution.node;
  return !!skip && !execution.isLoopBody && isSkippingOn(execution) && skip.holds(execution);
}

/** Each of a multi-instance counts for itself, or one that was rolled back would pass its keys on to another. */
function countPass(execution: Execution): string {
  const { elementId } = execution.token;
  const owner = execution.scopes.find(({ token }) => token.process ?? token.loopIndex !== undefined)?.token;
  const passes = owner ? (owner.passes ??= []) : [];
  let counter = passes.find((pass) => pass.elementId === elementId);
  if (!counter) passes.push((counter = { elementId, count: 0 }));
  counter.count++;
  return owner?.pass ? `${owner.pass}.${counter.count}` : String(counter.count);
}
