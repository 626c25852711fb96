import type { Case } from '../api/shapes.js';
import { labelOf } from '../format/words.js';
import { toneOf } from '../payments/tones.js';
import type { Tone } from '../ui/notice.js';

export interface Outcome {
  tone: Tone;
  title: string;
  sentences: string[];
}

const DECISIONS = new Map<string, { label: string; tone: Tone }>([
  ['approve', { label: 'Approved', tone: 'green' }],
  ['reject', { label: 'Rejected', tone: 'yellow' }],
  ['block', { label: 'Blocked', tone: 'red' }],
]);

const FROZEN = 'The funds are frozen in the blocked-funds account.';

/** By what the saga moves, and how it ended. */
const ENDINGS = {
  payment: {
    settled: 'The payment was booked to the creditor.',
    rejected: 'The payment was unwound, and its funds are back with the debtor.',
    cancelled: 'The payment was cancelled, and its funds are back with the debtor.',
    blocked: FROZEN,
  },
  return: {
    settled: 'The funds were returned to the debtor.',
    rejected: 'Nothing was returned, and the payment stands.',
    cancelled: 'The return was cancelled, and the payment stands.',
    blocked: FROZEN,
  },
  release: {
    settled: 'The frozen funds were released.',
    rejected: 'Nothing was released, and the funds stay frozen.',
    cancelled: 'The release was cancelled, and the funds stay frozen.',
  },
};

export function describeDecision(decision: string): { label: string; tone: Tone } {
  return DECISIONS.get(decision) ?? { label: labelOf(decision), tone: 'gray' };
}

/** What came of a case that has closed. A decision is not the last word: the saga's ending is. */
export function outcomeOf(
  {
    state,
    outcome,
    withdrawal,
    saga,
    effect,
  }: Pick<Case, 'state' | 'outcome' | 'withdrawal' | 'saga' | 'effect'>,
  { moves, reasonInWords }: { moves?: keyof typeof ENDINGS | undefined; reasonInWords?: string | undefined },
): Outcome | undefined {
  if (state === 'open') return undefined;
  const endings: Partial<Record<string, string>> = moves ? ENDINGS[moves] : {};
  const ended = saga && (endings[saga.status] ?? `The saga ended as “${saga.status}”.`);
  const say = (tone: Tone, title: string, ...sentences: (string | null | undefined)[]): Outcome => ({
    tone,
    title,
    sentences: sentences.flatMap((text) => (text ? [asSentence(text)] : [])),
  });

  if (state === 'withdrawn')
    return say('gray', 'Withdrawn', 'No decision is needed any more', withdrawal?.reason, ended);
  if (effect?.state === 'too-late') return say('yellow', 'Too late', effect.explanation);
  if (outcome === null || outcome === 'none') return say('gray', 'Closed with no decision', ended);
  if (effect?.state === 'not-counted') return say('yellow', 'Not counted', effect.explanation);

  const decided = describeDecision(outcome).label;
  if (!saga) return say('blue', 'Decision recorded', `${decided}. What comes of it will appear here`);
  const overruled = outcome === 'approve' && saga.status !== 'settled';
  return say(
    moves ? toneOf(saga.status) : 'gray',
    labelOf(saga.status),
    overruled ? 'This review was approved, but that was not the last word' : undefined,
    ended,
    overruled && saga.reason ? `Reason ${reasonInWords ?? saga.reason}` : undefined,
  );
}

function asSentence(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1) + (/[.!?]$/.test(text) ? '' : '.');
}
