import type { Run } from '../runs/run.js';
import type { Conversation, Terms } from './conversation.js';

export type Move =
  | { kind: 'answer'; outcome: string }
  | { kind: 'ask'; attempt: number }
  | { kind: 'withdraw'; reason: string }
  | { kind: 'wait'; until?: Date };

const FIRST_PAUSE_MS = 1_000;
const LONGEST_PAUSE_MS = 3_600_000;

/** What to do about a review, given its latest conversation. */
export function nextMove(run: Run, kind: Terms['kind'], latest: Conversation | undefined, now: Date): Move {
  // A decision that reached the row first stands, whatever has happened since.
  if (latest?.outcome && (latest.outcome !== 'none' || kind !== 'binding')) {
    return { kind: 'answer', outcome: latest.outcome };
  }
  if (latest?.state === 'withdrawn') return { kind: 'answer', outcome: 'withdrawn' };

  const unwanted = whyUnwanted(run, kind, latest, now);
  if (unwanted !== undefined) return { kind: 'withdraw', reason: unwanted };
  if (!latest) return { kind: 'ask', attempt: 1 };
  if (!latest.closedAt) return kind === 'approval' ? { kind: 'wait', until: latest.dueAt } : { kind: 'wait' };

  const pauseMs = Math.min(FIRST_PAUSE_MS * 2 ** (latest.attempt - 1), LONGEST_PAUSE_MS);
  const until = new Date(latest.closedAt.getTime() + pauseMs);
  return now < until ? { kind: 'wait', until } : { kind: 'ask', attempt: latest.attempt + 1 };
}

export const WITHDRAWN = {
  cancelled: 'It was cancelled before anybody decided.',
  overdue: 'Its deadline passed before anybody decided.',
  unwinding: 'The saga is being undone for another reason.',
  ended: 'The saga has ended.',
};

function whyUnwanted(
  run: Run,
  kind: Terms['kind'],
  latest: Conversation | undefined,
  now: Date,
): string | undefined {
  if (run.endedAt) return WITHDRAWN.ended;
  if (kind !== 'approval') return undefined;
  if (run.cancelRequested) return WITHDRAWN.cancelled;
  if (run.unwinding) return WITHDRAWN.unwinding;
  const dueAt = latest?.dueAt ?? run.deadlineAt;
  return dueAt && now >= dueAt ? WITHDRAWN.overdue : undefined;
}
