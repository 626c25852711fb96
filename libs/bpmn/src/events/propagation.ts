import type { FlowNode } from '../model.js';
import type { Steps } from '../stepper/effects.js';
import type { Execution } from '../stepper/execution.js';
import { happen } from './catching.js';

interface Thrown {
  code: string;
  message: string;
}

export function* throwError(thrower: Execution, error: Thrown): Steps {
  if (yield* propagate(thrower, 'error', error)) return;
  throw new Error(`Nothing catches the error "${error.code}"${error.message ? `: ${error.message}` : '.'}`);
}

/**
 * Goes outwards from `thrower`, through call activities too, to the first event that catches it: in each scope an
 * event sub-process before a boundary event, and one that names the code before one that takes any.
 */
export function* propagate(thrower: Execution, kind: 'error' | 'escalation', thrown: Thrown): Steps<boolean> {
  const pick = (events: FlowNode[]) =>
    events.find(({ event }) => event?.kind === kind && event.name === thrown.code) ??
    events.find(({ event }) => event?.kind === kind && event.name === undefined);

  let from: Execution | undefined;
  for (let scope: Execution | undefined = thrower; scope; [from, scope] = [scope, scope.parent]) {
    const { node, token } = scope;
    if (token.phase !== 'active') continue;
    // What an event sub-process throws goes past its own kind, or it could catch itself for ever.
    const inside = from && !from.node.triggeredByEvent && !scope.isLoopBody ? node.eventStarts : [];
    const catcher = pick(inside) ?? pick(token.loopIndex === undefined ? node.boundaryEvents : []);
    if (!catcher) continue;
    const { codeVariable, messageVariable, variableType: type, passing } = catcher.event ?? {};
    yield* happen(scope, catcher, [
      ...(passing
        ? [
            { name: 'errorCode', value: thrown.code },
            { name: 'errorMessage', value: thrown.message },
          ]
        : []),
      ...(codeVariable ? [{ name: codeVariable, value: thrown.code, type }] : []),
      ...(messageVariable ? [{ name: messageVariable, value: thrown.message, type }] : []),
    ]);
    return true;
  }
  return false;
}
