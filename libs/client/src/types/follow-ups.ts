import type { Amount, PaymentStatus } from './payments.js';

export type FollowUpKind = 'return' | 'release';

interface NewFollowUp {
  /** Its own. */
  correlationId: string;
  /** The payment's CorrelationID. */
  payment: string;
  /** For the approvers. */
  note: string;
}

export interface NewReturn extends NewFollowUp {
  /** ISO 20022, such as `AM05` for a duplicate. */
  returnReason: string;
}

export interface NewRelease extends NewFollowUp {
  /** Which of the payment's two sides gets the funds. */
  to: 'creditor' | 'debtor';
  /** The licence or the delisting that allows it. */
  authority: string;
}

/** What a payment says of its return or release. */
export interface FollowUpSummary {
  correlationId: string;
  status: PaymentStatus;
  returnReason?: string;
  to?: NewRelease['to'];
  endedAt?: string;
}

/** A return or a release. */
export interface FollowUp extends NewFollowUp, FollowUpSummary {
  kind: FollowUpKind;
  reason?: string;
  reasonText?: string;
  retryable?: true;
  replayed?: true;
  authority?: string;
  amount: Amount;
  fromAccount: string;
  toAccount: string;
  requestedBy: string;
  createdAt: string;
  cancelRequested?: true;
  workflowId: string;
}
