import {
  HIT_REVIEW,
  REFERRAL_REVIEW,
  RELEASE_REVIEW,
  RETURN_REVIEW,
  type PaymentSteps,
} from '@countersign/payment-sagas';
import type { Run } from '@countersign/saga-host';
import { DEPOSIT } from '../accounts/deposit-saga.js';
import { RELEASE, RETURN } from '../follow-ups/follow-up.js';
import type { Movement } from '../orders/payment-order.js';
import { PAYMENT } from '../orders/payment-saga.js';

export type StepName = keyof PaymentSteps;

const POSITIONS = 'Position Keeping';
const LEDGER = 'General Ledger';

/** Each step and undo as a person reads it, and the domain that takes it. */
export const STEPS: Record<StepName, { title: string; domain: string }> = {
  reserveFunds: { title: 'Reserve the funds', domain: POSITIONS },
  assessRisk: { title: 'Assess the risk', domain: 'Risk' },
  noteApproval: { title: 'Note the approval', domain: 'Risk' },
  screenParties: { title: 'Screen the parties', domain: 'Screening' },
  postJournalEntry: { title: 'Post the journal entry', domain: LEDGER },
  bookFunds: { title: 'Book the funds', domain: POSITIONS },
  closeScreening: { title: 'Close screening', domain: 'Screening' },
  barBooking: { title: 'Bar the booking', domain: POSITIONS },
  reverseJournalEntry: { title: 'Reverse the journal entry', domain: LEDGER },
  giveBackLimit: { title: 'Give the limit back', domain: 'Risk' },
  releaseFunds: { title: 'Release the funds', domain: POSITIONS },
};

const REVIEWS = new Map([
  [HIT_REVIEW, 'Sanctions review'],
  [REFERRAL_REVIEW, 'Risk review'],
  [RETURN_REVIEW, 'Approval of the return'],
  [RELEASE_REVIEW, 'Approval of the release'],
]);

const REPAIR = 'repair:';

export function isStep(name: string): name is StepName {
  return Object.hasOwn(STEPS, name);
}

/** A declared saga's steps go by the names that it gave them. */
export function titleOfStep(name: string): string {
  return isStep(name) ? STEPS[name].title : name;
}

export function titleOfReview(topic: string): string {
  const stuck = stepUnderRepair(topic);
  if (stuck !== undefined) return `Repair task: ${titleOfStep(stuck)}`;
  const [name = topic] = topic.split(':');
  return REVIEWS.get(name) ?? `Approval: ${name}`;
}

export function stepUnderRepair(topic: string): string | undefined {
  return topic.startsWith(REPAIR) ? topic.slice(REPAIR.length) : undefined;
}

/** Whether the four domains hold records under its CorrelationID. */
export function movesMoney(run: Run): run is Run<Movement> {
  return [PAYMENT, DEPOSIT, RETURN, RELEASE].includes(run.saga);
}
