import { RELEASE, RETURN } from './follow-ups/follow-up.js';

/** The ISO 20022 reasons that a payment can end with, in our own words. A bank's own core may give others. */
export const REASONS: Readonly<Record<string, string>> = {
  AB03: 'It was not booked by its deadline.',
  AC02: "The debtor's account does not exist.",
  AC03: "The creditor's account does not exist.",
  AC04: 'An account is closed.',
  AC06: 'An account is frozen.',
  AG01: 'You may not pay from that account.',
  AM02: 'The amount is more than one payment may be.',
  AM03: 'An account is held in another currency.',
  AM04: 'The account has insufficient funds.',
  AM14: "It would exceed one of the account's limits.",
  CUST: 'It was cancelled.',
  FF10: 'A system of the bank could not be reached. Send it again under a new correlationId.',
  MS03: 'The bank gives no reason.',
};

/** Only the bank's own people see a return or a release, so they are told more. */
const OF_FOLLOW_UPS: Readonly<Record<string, string>> = {
  ...REASONS,
  AM04: 'The account that was credited no longer has the funds.',
  MS03: 'It was rejected in review, or not approved in time.',
};

export function reasonInWords(saga: string, code: string | null): string | undefined {
  return (saga === RETURN || saga === RELEASE ? OF_FOLLOW_UPS : REASONS)[code ?? ''];
}
