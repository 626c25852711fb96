import type { Amount } from './payments.js';

export type AccountStatus = 'open' | 'frozen' | 'closed';

export interface NewAccount {
  id: string;
  name: string;
  currency: string;
  /** The token subjects that may pay from it; nobody by default. */
  debitableBy?: string[];
  /** Zero by default. */
  overdraftLimit?: Amount;
}

export interface AccountTerms {
  status: AccountStatus;
  /** It is frozen, but money may still come in. */
  allowCredits?: true;
  debitableBy: string[];
  overdraftLimit: Amount;
}

export interface Account extends Pick<NewAccount, 'id' | 'name' | 'currency'>, AccountTerms {
  booked: Amount;
  reserved: Amount;
  /** What is booked, less what is reserved, plus the overdraft limit. */
  available: Amount;
}

export type AccountControl = { reason: string } & (
  { action: 'freeze'; allowCredits?: boolean } | { action: 'unfreeze' | 'close' | 'reopen' }
);

/** A change, with the account's terms after it. */
export interface AccountChange extends AccountTerms {
  action: 'open' | 'update' | AccountControl['action'];
  actor?: string;
  reason?: string;
  at: string;
}

/** `after` is the `next` of the page before. */
export type KeysetQuery = { after?: string | undefined; limit?: number | undefined };

/** The last page has no `next`. */
export interface KeysetPage<Item> {
  items: Item[];
  next?: string;
}

export interface LedgerBalance {
  accountId: string;
  debits: Amount;
  credits: Amount;
  /** Credits less debits. */
  balance: Amount;
}

export interface LedgerEntry {
  correlationId: string;
  isReversal: boolean;
  direction: 'debit' | 'credit';
  amount: Amount;
  postedAt: string;
}

export interface TrialBalance extends KeysetPage<LedgerBalance> {
  /** Ask for later pages as of this time. */
  asOf: string;
  /** For each currency, on the first page. */
  totals: { debits: Amount; credits: Amount }[];
}
