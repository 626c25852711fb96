import { Roles } from '@countersign/auth';
import type { Domains } from '@countersign/domain-catalogue';
import { selectionOf } from '@countersign/domain-kit';
import { HIT_REVIEW, REFERRAL_REVIEW } from '@countersign/payment-sagas';
import type { SagaDefinition } from '@countersign/saga-host';
import type { PaymentOrder } from '../orders/payment-order.js';

export const REVIEW_MODELS = { hit: 'sanctions-review', referral: 'risk-review' };

export interface ReviewDeadlines {
  /** After this a hit is escalated. It is never decided by time. */
  hitDeadlineMs: number;
  /** After this a referral is withdrawn, and its payment rejected. */
  referralDeadlineMs: number;
}

/** The terms of a payment's two reviews, and the facts that their people are shown. */
export function paymentReviews(
  { risk, screening }: Domains,
  deadlines: ReviewDeadlines,
): SagaDefinition<unknown, PaymentOrder>['review'] {
  return ({ correlationId, input }, cause, round) => {
    const { debtorAccount, debtorHolder, creditorAccount, creditorName, creditorAgent, amount, remittance } =
      input;
    const payment = {
      debtorAccount,
      debtorName: debtorHolder,
      creditorAccount,
      creditorName,
      creditorAgent,
      amount,
      remittance,
      otherText: input.otherText,
      creditorDetails: input.creditorDetails,
      debtor: input.debtor,
      ultimateDebtor: input.ultimateDebtor,
      ultimateCreditor: input.ultimateCreditor,
    };

    switch (cause) {
      case HIT_REVIEW:
        return {
          model: REVIEW_MODELS.hit,
          kind: 'binding',
          outcomes: ['approve', 'reject', 'block'],
          people: 2,
          arbiterGroup: Roles.supervisors,
          deadlineMs: deadlines.hitDeadlineMs,
          async facts() {
            const matches = await matchesOf(screening, correlationId, round);
            if (matches.length === 0)
              throw new Error(`Expected a hit on ${correlationId} to review, but found none.`);
            return { correlationId, cause, payment, matches };
          },
        };
      case REFERRAL_REVIEW:
        return {
          model: REVIEW_MODELS.referral,
          kind: 'approval',
          outcomes: ['approve', 'reject'],
          people: 1,
          deadlineMs: deadlines.referralDeadlineMs,
          async facts() {
            const selection = selectionOf([correlationId]);
            const [assessment] = (await risk.retrieveFraudEvaluationAssessment({ selection })).assessments;
            if (!assessment?.referred)
              throw new Error(`Expected a referral of ${correlationId} to review, but found none.`);
            const { rule, explanation, rulesVersion } = assessment;
            return { correlationId, cause, payment, referral: { rule, explanation, rulesVersion } };
          },
        };
      default:
        throw new Error(`Expected one of a payment's reviews, but found ${cause}.`);
    }
  };
}

/** What one round of screening found. */
export async function matchesOf(
  screening: Domains['screening'],
  correlationId: string,
  round: number | undefined,
): Promise<object[]> {
  const selection = selectionOf([correlationId]);
  const { assessments } = await screening.retrieveRegulatoryComplianceAssessment({ selection });
  return assessments[0]?.rounds.find((recorded) => recorded.round === round)?.matches ?? [];
}
