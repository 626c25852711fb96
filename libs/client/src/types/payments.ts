import type { FollowUpSummary } from './follow-ups.js';

/** Such as `{ value: '12.50', currency: 'EUR' }`. Never make a number of it. */
export interface Amount {
  value: string;
  currency: string;
}

export interface Deposit {
  correlationId: string;
  status: 'settled';
  replayed?: true;
  accountId: string;
  amount: Amount;
}

/** What helps an officer to tell a party from a listed namesake. */
export interface PartyDetails {
  address?: string | undefined;
  /** Such as `1970-01-31`. */
  birthDate?: string | undefined;
  identifiers?: string[] | undefined;
}

export interface Party extends PartyDetails {
  name: string;
}

export interface NewPayment {
  correlationId: string;
  debtorAccount: string;
  creditorAccount: string;
  creditorName: string;
  creditorAgent?: string | undefined;
  creditorDetails?: PartyDetails | undefined;
  debtor?: Party | undefined;
  ultimateDebtor?: Party | undefined;
  ultimateCreditor?: Party | undefined;
  /** Any further names and free text that travel with it. It is screened too. */
  otherText?: string | undefined;
  endToEndId?: string | undefined;
  amount: Amount;
  remittance?: string | undefined;
  deadlineMs?: number | undefined;
}

export type PaymentStatus = 'processing' | 'in_review' | 'settled' | 'rejected' | 'cancelled' | 'blocked';

/** Times are in ISO 8601. */
interface Progress<Status> {
  correlationId: string;
  status: Status;
  reason?: string;
  /** It failed for an outage, so it may be sent again under a new CorrelationID. */
  retryable?: true;
  replayed?: true;
  cancelRequested?: true;
  createdAt: string;
  endedAt?: string;
  workflowId: string;
}

export interface Payment extends Omit<NewPayment, 'deadlineMs'>, Progress<PaymentStatus> {
  reasonText?: string;
  overdue?: true;
  /** The latest attempt. Whoever sent the payment is shown one only once it has settled. */
  return?: FollowUpSummary;
  release?: FollowUpSummary;
  /** Set if it came in a file. Positions count from 1. */
  file?: { id: string; position: number };
  /** It waits until then, and can be cancelled meanwhile. */
  scheduledFor?: string;
  /** It is never booked to its creditor after this. */
  deadlineAt?: string;
}

export interface SagaRun extends Progress<PaymentStatus | 'completed'> {
  saga: string;
  input: unknown;
  /** Of a declared saga, while traces are exported: the W3C context in which its worker's spans belong. */
  traceparent?: string;
  tracestate?: string;
}

export interface SagaDeclaration {
  name: string;
  plan: ({ step: string } | { approval: string; model: string; people: number; deadlineMs: number })[];
  /** JSON Schema. */
  inputSchema: object;
  startableBy: string[];
}

export interface StatusEvent {
  cursor: string;
  correlationId: string;
  saga: string;
  status: SagaRun['status'];
  reason?: string;
  at: string;
}

export interface Reconciliation {
  whole: boolean;
  breaks: { check: string; subject: string; detail: string }[];
  checked: { ended: number; unfinished: number };
}

export interface OpenReview {
  correlationId: string;
  step: string;
  openedAt: string;
}

/** Each side of the seam has its own parked messages and alerts. */
export type ServiceName = 'payments' | 'tasks';

export interface ParkedMessage {
  id: string;
  state: 'parked' | 'replayed' | 'discarded';
  cause: string;
  parkedAt: string;
  kind?: string;
  correlationId?: string;
  step?: string;
}

export interface ParkedMessageDetail extends ParkedMessage {
  envelope?: unknown;
  recordBase64: string;
  audit: {
    action: 'replayed' | 'replay-failed' | 'discarded';
    actor: string;
    note: string | null;
    at: string;
  }[];
}

export interface SeamAlert {
  id: string;
  kind: 'message-parked' | 'decision-refused' | 'conflicting-decision';
  correlationId: string | null;
  step: string | null;
  detail: string;
  raisedAt: string;
}
