import type { Case, Payment } from '@countersign/client';
import type { Order } from './record.js';

/** What the services say of a payment at the end. */
export interface Outcome {
  payment: Payment | undefined;
  /** The final statuses in the event log. */
  endingEvents: string[];
  cases: Case[];
}

const BY_DECISION = { approve: 'settled', reject: 'rejected MS03', block: 'blocked' };

/** Says how the outcome contradicts what the client and the officers did and were told, if it does. */
export function* judge(order: Order, { payment, endingEvents, cases }: Outcome): Generator<string, void> {
  if (!payment?.endedAt) {
    yield payment ? `stuck: it is still ${payment.status}` : 'lost: it was acknowledged, and is not known';
    return;
  }
  const { status, reason } = payment;

  for (const told of order.toldEndings)
    if (told !== status) yield `changed: it was told as ${told}, and is ${status}`;
  if (endingEvents.join() !== status)
    yield `doubled or lost: it is ${status}, and its final events are [${endingEvents.join()}]`;

  const votes = cases.flatMap(({ votes }) => votes);
  const voters = votes.map(({ subject }) => subject);
  for (const [index, officer] of order.acknowledgedVotes.entries()) {
    if (!voters.includes(officer))
      yield `lost: the decision of ${officer} was acknowledged, and is not recorded`;
    if (order.acknowledgedVotes.indexOf(officer) !== index)
      yield `doubled: ${officer} was acknowledged twice`;
  }
  if (new Set(voters).size < voters.length || cases.length > 1)
    yield `doubled: ${cases.length} cases have the votes of ${voters.join()}`;
  if (votes.some(({ decision }) => decision !== order.decision)) yield 'changed: a vote is not what was sent';
  if (cases.some(({ state, saga }) => state === 'open' || saga?.status !== status))
    yield `stuck: its case does not know that it is ${status}`;

  const ending = status === 'rejected' ? `rejected ${reason ?? ''}` : status;
  const allowed = allowedEndings(order, voters.length, cases.length > 0);
  if (!allowed.includes(ending))
    yield `wrong: a ${order.kind} with ${voters.length} votes to ${order.decision} is ${ending}`;
}

function allowedEndings(
  { kind, decision, cancelSent, inFile }: Order,
  votes: number,
  asked: boolean,
): string[] {
  const cancelled = cancelSent ? ['cancelled'] : [];
  // A single payment gives up in an outage, and if screening recorded a hit meanwhile, that is still reviewed.
  const givenUp = inFile ? [] : ['rejected FF10'];
  if (kind === 'plain') return ['settled', ...cancelled, ...givenUp];
  if (kind === 'unaffordable') return ['rejected AM04', ...cancelled, ...givenUp];
  if (!asked) return [...cancelled, ...givenUp];
  if (kind === 'referral') return [...(votes === 1 ? [BY_DECISION[decision]] : []), ...cancelled];
  if (votes !== 2) return [];
  return decision === 'approve' ? ['settled', ...cancelled, ...givenUp] : [BY_DECISION[decision]];
}
