import type { Amount } from './payments.js';

/** Each is a day of the bank's, such as 2027-01-31, or a time with its offset. A `to` day counts whole. */
export type StatementPeriod = { from?: string | undefined; to?: string | undefined };

export interface StatementParty {
  name: string;
  account?: string;
  agent?: string;
}

export interface StatementEntry {
  id: string;
  correlationId: string;
  kind: 'payment' | 'return' | 'deposit' | 'other';
  isReversal: boolean;
  bookedAt: string;
  /** Negative for a debit. */
  amount: Amount;
  /** After this entry. */
  balance: Amount;
  debtor?: StatementParty;
  creditor?: StatementParty;
  ultimateDebtor?: StatementParty;
  ultimateCreditor?: StatementParty;
  endToEndId?: string;
  remittance?: string;
  returnReason?: string;
}

/** The balances and sums are the whole period's, on every page. */
export interface StatementPage {
  id: string;
  account: { id: string; name: string; currency: string };
  from: string;
  to: string;
  openingBalance: Amount;
  credits: Amount;
  debits: Amount;
  closingBalance: Amount;
  items: StatementEntry[];
  next?: string;
}
