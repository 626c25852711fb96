import type { Steps } from './effects.js';
import { Execution } from './execution.js';
import type { Run } from './run.js';
import type { InstanceState, Operation } from './state.js';

/**
 * An optional activity that is under way. All that happens inside it is done first, under a savepoint, while the rest
 * of the agenda is held back, so that undoing it undoes nothing else.
 */
export interface Guard {
  tokenId: number;
  held: Operation[];
  before: { state: InstanceState; heldCount: number; changeCount: number };
}

export function* openGuard({ run, id }: Execution): Steps {
  run.guards.push(guardOf(run, id, run.agenda));
  run.agenda = [];
  yield { type: 'savepoint' };
}

/** Holds an operation back, if it is no part of the optional activity that is under way. */
export function heldBack(run: Run, operation: Operation): boolean {
  const guard = run.guards.at(-1);
  if (!guard || isInside(run, operation, guard.tokenId)) return false;
  guard.held.push(operation);
  return true;
}

export function* closeGuard(run: Run): Steps {
  run.agenda = run.guards.pop()?.held ?? run.agenda;
  yield { type: 'release-savepoint' };
}

/** Undoes the innermost optional activity, and returns its token. */
export function* undoGuard(run: Run): Steps<Execution | undefined> {
  const guard = run.guards.pop();
  if (!guard) return undefined;
  const { state, heldCount, changeCount } = guard.before;
  yield { type: 'rollback-to-savepoint' };
  run.adopt(state);
  run.agenda = guard.held.slice(0, heldCount);
  run.changes.length = changeCount;
  return new Execution(run, guard.tokenId);
}

export function allPlanned(run: Run): Operation[] {
  return [...run.agenda, ...run.guards.toReversed().flatMap(({ held }) => held)];
}

/** After a commit, there is no going back further than it. */
export function renewGuards(run: Run): void {
  let rest = allPlanned(run);
  for (const [index, { tokenId }] of run.guards.entries()) {
    const held = rest.filter((operation) => !isInside(run, operation, tokenId));
    rest = rest.filter((operation) => isInside(run, operation, tokenId));
    run.guards[index] = guardOf(run, tokenId, held);
  }
  run.agenda = rest;
}

/** Freezing the tokens makes the run copy those that it goes on to use, so the snapshot can share the rest. */
function guardOf({ state, changes }: Run, tokenId: number, held: Operation[]): Guard {
  for (const token of Object.values(state.tokens)) Object.freeze(token);
  const snapshot = { ...state, tokens: { ...state.tokens } };
  return { tokenId, held, before: { state: snapshot, heldCount: held.length, changeCount: changes.length } };
}

function isInside({ state }: Run, { type, tokenId }: Operation, guardedId: number): boolean {
  if (tokenId === guardedId) return type !== 'leave';
  let token = state.tokens[tokenId];
  while (token && token.id !== guardedId) token = state.tokens[token.parentId ?? 0];
  return token !== undefined;
}
