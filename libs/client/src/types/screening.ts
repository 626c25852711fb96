import type { Amount } from './payments.js';

export interface Identifier {
  /** Such as `Passport`. */
  type: string;
  value: string;
}

export interface EntryDetails {
  /** `person`, `organisation`, `vessel`, `aircraft`, or empty if the list does not say. */
  kind: string;
  /** They confirm a hit, and never raise one. */
  weakAliases: string[];
  /** Each is YYYY, YYYY-MM or YYYY-MM-DD, or two of those with a slash between, for a range. */
  birthDates: string[];
  addresses: string[];
  identifiers: Identifier[];
  nationalities: string[];
  remarks: string;
}

/** An entry of a bank's own list. */
export interface WatchlistEntry extends Partial<EntryDetails> {
  id: string;
  name: string;
  aliases?: string[];
  programmes?: string[];
}

export interface ListedEntry {
  id: string;
  name: string;
  aliases: string[];
  programmes: string[];
  details?: EntryDetails;
}

export interface WatchlistVersion {
  source: string;
  version: number;
  /** A version is `overtaken` if another import came while it waited. */
  state: 'in-force' | 'waiting' | 'replaced' | 'refused' | 'overtaken';
  entries: number;
  /** From the version that was in force when it was loaded. */
  difference: { added: number; changed: number; removed: number; namesRemoved: number };
  /** Why it needed a supervisor. */
  heldBecause?: string;
  publishedOn?: string;
  loadedBy: string;
  loadedAt: string;
  /** When these entries were last imported. A list's age counts from here. */
  confirmedAt: string;
  decidedBy?: string;
  decidedAt?: string;
  reason?: string;
}

export interface Watchlists {
  items: WatchlistVersion[];
  /** Payments wait while there is any. `source` is empty if no list is required, and none is loaded. */
  problems: { source: string; problem: 'missing' | 'stale' }[];
}

export type ChangeKind = 'added' | 'changed' | 'removed';

export interface EntryChange {
  id: string;
  before?: ListedEntry;
  after?: ListedEntry;
}

export interface NameToScreen {
  name: string;
  address?: string | undefined;
  /** YYYY-MM-DD. */
  birthDate?: string | undefined;
  identifiers?: string[] | undefined;
}

export interface WatchlistMatch {
  /** Where in the payment the text stands, such as `creditorName`. */
  field: string;
  screenedText: string;
  source: string;
  listVersion: number;
  entryId: string;
  entryVersion: string;
  entryName: string;
  /** The entry's name or alias that matched. */
  matchedName: string;
  /** As they stand in the screened text. */
  matchedWords: string[];
  /** The words that were taken for each other, and why. */
  words: { screened: string; listed: string; how: string }[];
  /** From 0 to 1. */
  score: number;
  /** What else speaks for or against it. It never changes the score. */
  evidence: { kind: string; agrees: boolean; screened: string; listed: string }[];
  party?: { address?: string; birthDate?: string; identifiers: string[] };
  programmes: string[];
  entryAliases: string[];
  entryDetails?: EntryDetails;
}

/** A cleared hit that is remembered. */
export interface Clearance {
  id: string;
  state: 'active' | 'expired' | 'revoked';
  /** The debtor's account. */
  customer: string;
  counterpartyName: string;
  counterpartyAccount: string;
  field: string;
  screenedText: string;
  source: string;
  entryId: string;
  entryName: string;
  entryVersion: string;
  /** The payment whose hit was cleared. */
  correlationId: string;
  approvedBy: string[];
  createdAt: string;
  expiresAt: string;
  revokedBy?: string;
  revokedAt?: string;
  reason?: string;
  uses: number;
}

export interface ClearanceUse {
  id: string;
  correlationId: string;
  round: number;
  usedAt: string;
}

/** `from` and `to` are the bank's days, both included, or times with their offsets. */
export type HitQuery = {
  from?: string | undefined;
  to?: string | undefined;
  decision?: StoppedHit['decision'] | undefined;
};

export interface StoppedHit {
  correlationId: string;
  saga: 'payment' | 'return';
  decision: 'block' | 'reject';
  decidedAt: string;
  decidedBy: string[];
  amount: Amount;
  debtorAccount: string;
  debtorName: string;
  creditorAccount: string;
  creditorName: string;
  creditorAgent?: string;
  remittance?: string;
  endToEndId?: string;
  matches: WatchlistMatch[];
}
