import { isDeepStrictEqual } from 'node:util';
import { generalLedger } from '@countersign/contracts';
import { sameAmount } from '@countersign/money';
import { HIT_REVIEW, REFERRAL_REVIEW } from '@countersign/payment-sagas';
import { whyNotCounted, type Conversation, type Run } from '@countersign/saga-host';
import type { Movement } from '../orders/payment-order.js';
import { PAYMENT } from '../orders/payment-saga.js';
import { creditedAccount, journalLines } from '../steps/journal-lines.js';
import type { Records } from './records.js';

export type Finding = [check: string, detail: string];

/** What is wrong with a payment or a deposit that has ended. Its records can no longer change. */
export function* checkEnded(
  run: Run<Movement>,
  records: Records,
  conversations: Conversation[],
): Generator<Finding> {
  const moved = run.status === 'settled' || run.status === 'blocked';
  yield* moved ? checkMoved(run, records) : checkUnwound(run, records);
  if (run.saga === PAYMENT) yield* checkReviews(run, records, conversations);
}

function* checkMoved(
  { status, input, saga }: Run<Movement>,
  { reservation, journal, risk }: Records,
): Generator<Finding> {
  const to = status === 'blocked' ? 'blocked-funds' : 'creditor';
  const booked =
    reservation?.bookedTo === creditedAccount(input, to) &&
    reservation.debtorAccount === input.debtorAccount &&
    sameAmount(reservation.amount, input.amount);
  if (!booked) yield ['booking', `It is ${status}, but has no booking of its amount between its accounts.`];
  if (!isDeepStrictEqual(journal?.posting, journalLines(input, to)) || journal?.reversal.length !== 0) {
    yield [
      'journal',
      `It is ${status}, but has no standing journal entry of its amount between its accounts.`,
    ];
  }
  if (saga === PAYMENT && !risk?.usesLimit)
    yield ['limit', `It is ${status}, but does not count against its limit.`];
}

function* checkUnwound({ status }: Run, { reservation, journal, risk }: Records): Generator<Finding> {
  if (reservation?.bookedTo) yield ['booking', `It is ${status}, but was booked.`];
  if (reservation?.held) yield ['reservation', `It is ${status}, but its funds are still reserved.`];
  if (journal && !isDeepStrictEqual(journal.posting.map(reversed), journal.reversal)) {
    yield ['journal', `It is ${status}, but its journal entry has not been reversed.`];
  }
  if (risk?.usesLimit) yield ['limit', `It is ${status}, but still counts against its limit.`];
}

function* checkReviews(
  { status, initiator }: Run,
  records: Records,
  conversations: Conversation[],
): Generator<Finding> {
  // The people are counted again, from the decision as it arrived.
  const decisionOn = (topic: string) =>
    conversations.find(
      (c) => c.topic === topic && c.decision && whyNotCounted(c.decision, c, initiator) === undefined,
    )?.decision?.outcome;

  const rounds = records.screening?.rounds ?? [];
  const hits = rounds.filter(({ matches }) => matches.length > 0);
  const decisions = hits.map(({ round }) => decisionOn(`${HIT_REVIEW}:${round}`));
  if (decisions.includes(undefined))
    yield ['review', `It is ${status}, but a hit has no decision by enough people.`];
  if (decisions.includes('block') !== (status === 'blocked')) {
    yield ['review', `It is ${status}, but people ${status === 'blocked' ? 'did not block' : 'blocked'} it.`];
  }
  if (status !== 'settled') return;

  if (decisions.includes('reject')) yield ['review', 'It is settled, but people rejected it.'];
  const referred = records.risk?.referred ?? false;
  if (referred && decisionOn(REFERRAL_REVIEW) !== 'approve')
    yield ['review', 'It is settled, but its referral was not approved.'];
  if (rounds.length !== hits.length + (referred ? 2 : 1)) {
    yield ['screening', 'It is settled, but was not screened clear at first or after each approval.'];
  }
}

function reversed(line: generalLedger.Line): generalLedger.Line {
  const { DEBIT, CREDIT } = generalLedger.Direction;
  return { ...line, direction: line.direction === DEBIT ? CREDIT : DEBIT };
}
