import type { Run } from '@countersign/saga-host';
import { DEPOSIT } from '../accounts/deposit-saga.js';
import { RELEASE, RETURN } from '../follow-ups/follow-up.js';
import { PAYMENT } from '../orders/payment-saga.js';
import type { Entry } from './entries.js';
import { STEPS, type StepName } from './steps.js';

const SETTLE = ['postJournalEntry', 'bookFunds'] as const;
const UNSETTLE = ['barBooking', 'reverseJournalEntry'] as const;

const ORDER = new Map<string, { steps: StepName[]; undos: StepName[] }>([
  [
    PAYMENT,
    {
      steps: ['reserveFunds', 'assessRisk', 'screenParties', ...SETTLE],
      undos: ['closeScreening', ...UNSETTLE, 'giveBackLimit', 'releaseFunds'],
    },
  ],
  [
    RETURN,
    {
      steps: ['reserveFunds', 'screenParties', ...SETTLE],
      undos: ['closeScreening', ...UNSETTLE, 'releaseFunds'],
    },
  ],
  [RELEASE, { steps: ['reserveFunds', 'screenParties', ...SETTLE], undos: [...UNSETTLE, 'releaseFunds'] }],
  [DEPOSIT, { steps: ['reserveFunds', ...SETTLE], undos: [...UNSETTLE, 'releaseFunds'] }],
]);

/** The step or undo of which no domain has a record yet. Undefined if the records cannot tell. */
export function nextStep(
  { saga, unwinding }: Run,
  entries: Entry[],
  unreachable: string[],
): StepName | undefined {
  const order = ORDER.get(saga);
  if (!order) return undefined;
  const decided = entries.findLast(({ kind, name }) => kind === 'review' && !name.startsWith('repair:'));
  const blocking = decided?.outcome === 'block';
  const expected = blocking ? SETTLE : unwinding ? order.undos : order.steps;

  // Each approval is followed by another round of screening.
  const sinceDecision = decided ? entries.slice(entries.indexOf(decided)) : entries;
  const isTaken = (step: StepName) =>
    (step === 'screenParties' ? sinceDecision : entries).some(({ name }) => name === step);
  const next = expected.slice(expected.findLastIndex(isTaken) + 1).at(0);
  return next && !unreachable.includes(STEPS[next].domain) ? next : undefined;
}
