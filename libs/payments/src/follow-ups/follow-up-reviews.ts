import type { Domains } from '@countersign/domain-catalogue';
import { HIT_REVIEW } from '@countersign/payment-sagas';
import type { NewRun, SagaDefinition } from '@countersign/saga-host';
import { asSent } from '../orders/payment-saga.js';
import { matchesOf, paymentReviews, type ReviewDeadlines } from '../reviews/payment-reviews.js';
import { RETURN_REASONS } from './follow-up-requests.js';
import { RELEASE, RETURN, type FollowUp, type FollowUpKind } from './follow-up.js';

export const FOLLOW_UP_MODELS = { [RETURN]: 'return-review', [RELEASE]: 'release-review' };

/** The terms of a return's or a release's reviews. Their people see the payment as it was sent, and the request. */
export function followUpReviews(
  kind: FollowUpKind,
  domains: Domains,
  deadlines: ReviewDeadlines,
): SagaDefinition<unknown, FollowUp>['review'] {
  const reviewOfPayment = paymentReviews(domains, deadlines);

  return (run, name, round) => {
    const { correlationId, input } = run;
    const order = { ...input, debtorAccount: input.paymentsDebtorAccount };
    const followUp = followUpFacts(kind, run);
    if (name === HIT_REVIEW) {
      const review = reviewOfPayment({ ...run, input: order }, name, round);
      return { ...review, facts: async () => ({ ...(await review.facts()), followUp }) };
    }
    return {
      model: FOLLOW_UP_MODELS[kind],
      kind: 'approval',
      outcomes: ['approve', 'reject'],
      people: 2,
      deadlineMs: deadlines.referralDeadlineMs,
      facts: async () => ({
        correlationId,
        cause: kind,
        payment: { ...asSent(order), debtorName: order.debtorHolder },
        followUp,
        matches: round === undefined ? undefined : await matchesOf(domains.screening, correlationId, round),
      }),
    };
  };
}

function followUpFacts(kind: FollowUpKind, { initiator, input }: NewRun<FollowUp>): object {
  const { payment, note, returnReason, to, authority } = input;
  return {
    kind,
    payment,
    requestedBy: initiator,
    note,
    fromAccount: input.debtorAccount,
    toAccount: input.creditAccount,
    reasonCode: returnReason,
    reasonText: returnReason && RETURN_REASONS[returnReason],
    to,
    authority,
  };
}
