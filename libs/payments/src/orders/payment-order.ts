import type { Amount } from '@countersign/money';
import type { PaymentRequest } from './payment-request.js';

/** What the money steps need of any saga that moves money. */
export interface Movement {
  debtorAccount: string;
  /** The account in our books that gets the money: the creditor's own, or the clearing account. */
  creditAccount: string;
  amount: Amount;
  /** The subject whom the debtor's account must list. Empty where the right to pay from it was granted otherwise. */
  payer: string;
}

/** A payment as it was accepted. It is stored on the payment's row, and never goes to Temporal. */
export interface PaymentOrder extends Movement, Omit<PaymentRequest, 'deadlineMs'> {
  /** The names under which we hold the accounts, whatever the caller says. */
  debtorHolder: string;
  creditorHolder?: string | undefined;
}
