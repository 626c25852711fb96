import type { JsonObject } from '../json.js';
import { LIMITS } from '../limits.js';
import type { FlowNode } from '../model.js';
import type { Execution } from '../stepper/execution.js';
import type { Compensable } from '../stepper/state.js';

/** Starts the handlers of what has completed around `thrower`, newest first, inside `host`. Each is undone once. */
export function compensate(thrower: Execution, host: Execution, activityId?: string): void {
  const scopes = thrower.scopes.slice(1);
  // An event sub-process undoes the work of its scope, unless it was itself started to undo something.
  const scope = scopes.find(({ node, token }) => !node.triggeredByEvent || token.compensable);
  if (!scope) return;
  const done = scope.token.compensable ?? [];
  const chosen = ({ elementId }: Compensable) => activityId === undefined || elementId === activityId;
  scope.token.compensable = done.filter((entry) => !chosen(entry));
  startHandlers(host, done.filter(chosen), {});
}

/** Remembers a completed activity in its scope, if it or anything in it can be undone. */
export function noteCompensable(execution: Execution): void {
  const { node, token } = execution;
  if (token.process || node.triggeredByEvent) return;
  if (!node.compensator && !undoingStart(node) && !token.compensable?.length) return;
  const scope = execution.scopes.slice(1).find(({ isLoopBody }) => !isLoopBody);
  const done = scope ? (scope.token.compensable ??= []) : [];
  if (done.length >= LIMITS.liveTokens) {
    throw new Error(`A scope may hold ${LIMITS.liveTokens} activities that can be compensated.`);
  }
  done.push({ elementId: node.id, variables: token.variables, inside: token.compensable });
}

function startHandlers(host: Execution, done: Compensable[], around: JsonObject): void {
  for (const { elementId, variables: own, inside = [] } of done.toReversed()) {
    const node = host.nodeById(elementId);
    const variables = { ...around, ...own };
    const start = undoingStart(node);
    if (node.compensator) host.spawn(node.compensator, { variables });
    else if (start?.scope)
      host.spawn(start.scope, { variables, startAt: start.id, compensable: [...inside] });
    else startHandlers(host, inside, variables);
  }
}

function undoingStart({ eventStarts }: FlowNode): FlowNode | undefined {
  return eventStarts.find(({ event }) => event?.kind === 'compensate');
}
