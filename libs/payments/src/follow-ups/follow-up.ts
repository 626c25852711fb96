import type { Run } from '@countersign/saga-host';
import type { PaymentOrder } from '../orders/payment-order.js';
import type { ReturnRequest } from './follow-up-requests.js';

export const RETURN = 'return';
export const RELEASE = 'release';

/** The two sagas that move a payment's money again, after the payment has ended. */
export type FollowUpKind = typeof RETURN | typeof RELEASE;

/**
 * A return or a release as it was accepted: the payment's parties and amount, so that the payment's steps serve it
 * too, with a `debtorAccount` and a `creditAccount` of its own.
 */
export interface FollowUp extends PaymentOrder {
  /** The payment's CorrelationID. */
  payment: string;
  paymentsDebtorAccount: string;
  note: string;
  /** Of a return. */
  returnReason?: ReturnRequest['returnReason'] | undefined;
  /** Of a release: which of the payment's two sides gets the funds, and on what authority. */
  to?: 'creditor' | 'debtor' | undefined;
  authority?: string | undefined;
}

export function isFollowUp(run: Run): run is Run<FollowUp> {
  return run.saga === RETURN || run.saga === RELEASE;
}

/** It has moved the money, or still may. One that has not makes way for another attempt. */
export function stands({ status }: Run): boolean {
  return status !== 'rejected' && status !== 'cancelled';
}
