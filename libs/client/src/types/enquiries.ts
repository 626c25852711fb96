import type { Amount, Payment, PaymentStatus, SagaRun } from './payments.js';

/** A payment must pass every filter that is given. */
export type PaymentSearch = {
  [Filter in 'correlationId' | 'endToEndId' | 'currency' | 'file']?: string | undefined;
} & {
  /** The debtor's or the creditor's. */
  account?: string | undefined;
  status?: PaymentStatus | undefined;
  /** Decimals, such as `12.50`. Both bounds are included. */
  amount?: string | undefined;
  minAmount?: string | undefined;
  maxAmount?: string | undefined;
  /** When it was accepted: a time, or a date that stands for the whole of the bank's day. */
  from?: string | undefined;
  to?: string | undefined;
  /** The `next` of the page before. */
  after?: string | undefined;
  limit?: number | undefined;
};

export interface PaymentPage {
  /** Newest first. */
  items: Payment[];
  /** Left out on the last page. */
  next?: string;
}

export interface Timeline {
  correlationId: string;
  saga: string;
  status: SagaRun['status'];
  reason?: string;
  workflowId: string;
  /** Of a return or a release: the payment's CorrelationID. */
  payment?: string;
  explanation: { standing: string; waitsFor?: string; since?: string; nextAction: string };
  entries: TimelineEntry[];
  journal: PostedEntry[];
  /** The domains that did not answer. Their entries are missing. */
  unreachable: string[];
}

export interface TimelineEntry {
  kind: 'accepted' | 'step' | 'review' | 'cancel' | 'undo' | 'ended';
  /** Such as `reserveFunds`. A review's is the step of its case, such as `sanctions-hit:1`. */
  name: string;
  title: string;
  outcome: string;
  detail?: string;
  /** When a step was answered, or a review opened. */
  at?: string;
  /** For a step or an undo, since the entry before it, retries included. For a review, how long it was open. */
  tookMs?: number;
}

export interface PostedEntry {
  kind: 'posting' | 'reversal';
  at?: string;
  lines: { accountId: string; direction: 'debit' | 'credit'; amount: Amount }[];
}
