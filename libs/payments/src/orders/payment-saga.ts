import { Roles, hasRole } from '@countersign/auth';
import type { Domains } from '@countersign/domain-catalogue';
import { parseOrRefuse } from '@countersign/runtime';
import type { SagaDefinition } from '@countersign/saga-host';
import { REVIEW_MODELS, paymentReviews, type ReviewDeadlines } from '../reviews/payment-reviews.js';
import { acceptPayment } from './accept-payment.js';
import type { PaymentOrder } from './payment-order.js';
import { paymentRequest, type PaymentRequest } from './payment-request.js';
import type { FindAccount } from '../accounts/find-account.js';

export const PAYMENT = 'payment';

export interface PaymentPolicy extends ReviewDeadlines {
  ourBic?: string | undefined;
  /** Where the bank's days begin and end. UTC by default. */
  timeZone?: string | undefined;
}

export function paymentSaga(
  domains: Domains,
  findAccount: FindAccount,
  policy: PaymentPolicy,
): SagaDefinition<PaymentRequest, PaymentOrder> {
  return {
    name: PAYMENT,
    ownModels: Object.values(REVIEW_MODELS),
    mayStart: (caller) => hasRole(caller, Roles.payments),
    mayRead: (caller) => hasRole(caller, Roles.compliance),
    parse: (sent) => parseOrRefuse(paymentRequest, sent),
    async accept(request, starter) {
      const found = await Promise.all([
        findAccount(request.debtorAccount),
        findAccount(request.creditorAccount),
      ]);
      const accounts = found.filter((account) => account !== undefined);
      return {
        input: acceptPayment(request, starter, accounts, policy.ourBic),
        deadlineMs: request.deadlineMs,
      };
    },
    show: asSent,
    review: paymentReviews(domains, policy),
    describe: ({ amount }) => ({
      summary: `A payment of ${amount.value} ${amount.currency}`,
      currency: amount.currency,
    }),
  };
}

type Every<Fields> = { [Name in keyof Required<Fields>]: Fields[Name] };

/** Leaves out what we looked up, which is not the caller's to know. */
export function asSent(order: PaymentOrder): Every<Omit<PaymentRequest, 'deadlineMs'>> {
  const { debtorAccount, creditorAccount, creditorName, creditorAgent, amount, remittance } = order;
  const { creditorDetails, debtor, ultimateDebtor, ultimateCreditor, endToEndId, otherText } = order;
  const parties = { creditorDetails, debtor, ultimateDebtor, ultimateCreditor };
  return {
    debtorAccount,
    creditorAccount,
    creditorName,
    creditorAgent,
    ...parties,
    endToEndId,
    amount,
    remittance,
    otherText,
  };
}
