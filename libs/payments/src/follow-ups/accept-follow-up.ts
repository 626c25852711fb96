import { internalAccount } from '@countersign/money';
import { Refusal } from '@countersign/runtime';
import type { Run } from '@countersign/saga-host';
import type { PaymentOrder } from '../orders/payment-order.js';
import type { ReleaseRequest, ReturnRequest } from './follow-up-requests.js';
import type { PaymentAndFollowUps } from './follow-up-store.js';
import { RELEASE, RETURN, stands, type FollowUp, type FollowUpKind } from './follow-up.js';

/** A return takes the whole amount from the account that the payment credited, back to the one that paid. */
export function acceptReturn(request: ReturnRequest, { payment, followUps }: PaymentAndFollowUps): FollowUp {
  if (payment.status !== 'settled')
    refuse(`is ${payment.status}, and only a settled payment can be returned`);
  requireFirst(RETURN, followUps);
  const { creditAccount, debtorAccount } = payment.input;
  return { ...movingAgain(payment.input, creditAccount, debtorAccount), ...request };
}

/** The funds are the payment's whether it was blocked on its way out, or on its way back. */
export function acceptRelease(
  request: ReleaseRequest,
  { payment, followUps }: PaymentAndFollowUps,
): FollowUp {
  if (![payment, ...followUps].some(({ status }) => status === 'blocked'))
    refuse(`is ${payment.status}, and none of its funds are blocked`);
  requireFirst(RELEASE, followUps);
  const { creditAccount, debtorAccount, amount } = payment.input;
  const to = request.to === 'creditor' ? creditAccount : debtorAccount;
  return { ...movingAgain(payment.input, internalAccount('blocked-funds', amount.currency), to), ...request };
}

function movingAgain(order: PaymentOrder, debtorAccount: string, creditAccount: string) {
  // The approvers stand in for the account holder's mandate.
  return { ...order, debtorAccount, creditAccount, payer: '', paymentsDebtorAccount: order.debtorAccount };
}

/** This only finds the words. It is the index `follow_ups` that settles a race. */
function requireFirst(kind: FollowUpKind, followUps: Run[]): void {
  const rival = followUps.find((run) => run.saga === kind && stands(run));
  if (rival) refuse(`already has the ${kind} ${rival.correlationId}, which is ${rival.status}`);
}

function refuse(why: string): never {
  throw Refusal.ofField('conflict', 'payment', why);
}
