import type { Steps } from './effects.js';
import { Execution } from './execution.js';
import type { Run } from './run.js';
import type { Operation } from './state.js';
import { Tokens } from './tokens.js';

/**
 * An optional activity that is under way. All that happens inside it is done first, under a savepoint, while the rest
 * of the agenda is held back, so that undoing it undoes nothing else.
 */
export interface UndoPoint {
  tokenId: number;
  held: Operation[];
  before: { tokens: Tokens; heldCount: number; changeCount: number };
}

export function* openUndoPoint({ run, id }: Execution): Steps {
  run.undoPoints.push(undoPointAt(run, id, run.agenda));
  run.agenda = [];
  yield { type: 'savepoint' };
}

/** Holds an operation back, if it is no part of the optional activity that is under way. */
export function heldBack(run: Run, operation: Operation): boolean {
  const point = run.undoPoints.at(-1);
  if (!point || isInside(run, operation, point.tokenId)) return false;
  point.held.push(operation);
  return true;
}

export function* closeUndoPoint(run: Run): Steps {
  const point = run.undoPoints.pop();
  if (!point) return;
  run.agenda = point.held;
  run.tokens = run.tokens.mergeInto(point.before.tokens);
  yield { type: 'release-savepoint' };
}

/** Undoes the innermost optional activity, and returns its token. */
export function* undoOptional(run: Run): Steps<Execution | undefined> {
  const point = run.undoPoints.pop();
  if (!point) return undefined;
  const { tokens, heldCount, changeCount } = point.before;
  yield { type: 'rollback-to-savepoint' };
  // A join that opened in the meantime is closed again.
  for (const token of run.tokens.changed.values()) run.stirred.add(token?.parentId ?? 0);
  run.tokens = tokens;
  run.agenda = point.held;
  run.agenda.length = heldCount;
  run.changes.length = changeCount;
  return new Execution(run, point.tokenId);
}

/** For a commit: what the optional activities under way have done so far stands. Returns their undo points. */
export function dropUndoPoints(run: Run): UndoPoint[] {
  for (const { before } of run.undoPoints.toReversed()) run.tokens = run.tokens.mergeInto(before.tokens);
  return run.undoPoints.splice(0);
}

export function allPlanned(run: Run): Operation[] {
  return [...run.agenda, ...run.undoPoints.toReversed().flatMap(({ held }) => held)];
}

/** After a commit, there is no going back further than it. */
export function renewUndoPoints(run: Run): void {
  let rest = allPlanned(run);
  for (const [index, { tokenId }] of run.undoPoints.entries()) {
    const held = rest.filter((operation) => !isInside(run, operation, tokenId));
    rest = rest.filter((operation) => isInside(run, operation, tokenId));
    run.undoPoints[index] = undoPointAt(run, tokenId, held);
  }
  run.agenda = rest;
}

function undoPointAt(run: Run, tokenId: number, held: Operation[]): UndoPoint {
  const { tokens, changes } = run;
  run.tokens = new Tokens(tokens);
  return { tokenId, held, before: { tokens, heldCount: held.length, changeCount: changes.length } };
}

function isInside({ tokens }: Run, { type, tokenId }: Operation, optionalId: number): boolean {
  if (tokenId === optionalId) return type !== 'leave';
  let token = tokens.peek(tokenId);
  while (token && token.id !== optionalId) token = tokens.peek(token.parentId ?? 0);
  return token !== undefined;
}
