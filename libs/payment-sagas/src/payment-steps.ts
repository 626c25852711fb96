import type { Step } from '@countersign/saga';

export type Destination = 'creditor' | 'blocked-funds';

/** The activities behind the sagas that move money. Each step is followed by its undo. */
export interface PaymentSteps {
  reserveFunds: Step;
  releaseFunds: Step;

  assessRisk: Step<undefined, 'passed' | 'referred'>;
  /** From now on Risk knows the payee. The same undo takes that back. */
  noteApproval: Step;
  giveBackLimit: Step;

  /** While a list is missing or stale it answers `no-list`, or fails as an outage if it is `waiting`. */
  screenParties: Step<{ round: number; waiting?: true }, 'clear' | 'hit' | 'no-list'>;
  closeScreening: Step<undefined, { roundsWithAHit: number[] }>;

  postJournalEntry: Step<{ to: Destination }>;
  reverseJournalEntry: Step;

  bookFunds: Step<{ to: Destination }>;
  barBooking: Step<undefined, 'barred' | { bookedTo: Destination }>;
}
