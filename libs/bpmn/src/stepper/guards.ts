import type { Steps } from './effects.js';
import { Execution } from './execution.js';
import type { Run } from './run.js';
import type { Operation } from './state.js';
import { Tokens } from './tokens.js';

/**
 * An optional activity that is under way. All that happens inside it is done first, under a savepoint, while the rest
 * of the agenda is held back, so that undoing it undoes nothing else.
 */
export interface Guard {
  tokenId: number;
  held: Operation[];
  before: { tokens: Tokens; heldCount: number; changeCount: number };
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
  const guard = run.guards.pop();
  if (!guard) return;
  run.agenda = guard.held;
  run.tokens = run.tokens.mergeInto(guard.before.tokens);
  yield { type: 'release-savepoint' };
}

/** Undoes the innermost optional activity, and returns its token. */
export function* undoGuard(run: Run): Steps<Execution | undefined> {
  const guard = run.guards.pop();
  if (!guard) return undefined;
  const { tokens, heldCount, changeCount } = guard.before;
  yield { type: 'rollback-to-savepoint' };
  // A join that opened in the meantime is closed again.
  for (const token of run.tokens.changed.values()) run.stirred.add(token?.parentId ?? 0);
  run.tokens = tokens;
  run.agenda = guard.held;
  run.agenda.length = heldCount;
  run.changes.length = changeCount;
  return new Execution(run, guard.tokenId);
}

/** For a commit: what the optional activities under way have done so far stands. Returns their guards. */
export function dropGuards(run: Run): Guard[] {
  for (const { before } of run.guards.toReversed()) run.tokens = run.tokens.mergeInto(before.tokens);
  return run.guards.splice(0);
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

function guardOf(run: Run, tokenId: number, held: Operation[]): Guard {
  const { tokens, changes } = run;
  run.tokens = new Tokens(tokens);
  return { tokenId, held, before: { tokens, heldCount: held.length, changeCount: changes.length } };
}

function isInside({ tokens }: Run, { type, tokenId }: Operation, guardedId: number): boolean {
  if (tokenId === guardedId) return type !== 'leave';
  let token = tokens.peek(tokenId);
  while (token && token.id !== guardedId) token = tokens.peek(token.parentId ?? 0);
  return token !== undefined;
}
