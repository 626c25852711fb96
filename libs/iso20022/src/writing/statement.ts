import type { Amount } from '@countersign/money';

/** Opening balance plus credits less debits is the closing balance. A balance is negative when overdrawn. */
export interface Statement {
  /** The same for the same account and period. At most 35 characters. */
  id: string;
  account: { id: string; name: string; currency: string };
  /** Times are ISO 8601 with the bank's offset, so their first ten characters are the bank's day. */
  from: string;
  /** The period's last millisecond. */
  to: string;
  openingBalance: Amount;
  credits: Amount;
  debits: Amount;
  closingBalance: Amount;
}

export interface StatementParty {
  name: string;
  account?: string | undefined;
  agent?: string | undefined;
}

export interface StatementEntry {
  /** Unique, and at most 35 characters. */
  id: string;
  correlationId: string;
  kind: 'payment' | 'return' | 'deposit' | 'other';
  /** It takes back an earlier entry, of a payment that was unwound. */
  isReversal: boolean;
  bookedAt: string;
  /** Negative for a debit. */
  amount: Amount;
  /** After this entry. */
  balance: Amount;
  /** The parties keep the parts that they had in the payment, also in its return or reversal. */
  debtor?: StatementParty | undefined;
  creditor?: StatementParty | undefined;
  ultimateDebtor?: StatementParty | undefined;
  ultimateCreditor?: StatementParty | undefined;
  endToEndId?: string | undefined;
  remittance?: string | undefined;
  /** ISO 20022's code. */
  returnReason?: string | undefined;
}

export type StatementEntries = AsyncIterable<StatementEntry[]> | Iterable<StatementEntry[]>;

export function dayOf(time: string): string {
  return time.slice(0, 10);
}
