import { isDeepStrictEqual } from 'node:util';
import { generalLedger } from '@countersign/contracts';
import { sameAmount } from '@countersign/money';
import type { Conversation, Run } from '@countersign/saga-host';
import type { Movement } from '../orders/payment-order.js';
import { PAYMENT } from '../orders/payment-saga.js';
import { creditedAccount, journalLines } from '../steps/journal-lines.js';
import { checkDecisions } from './decisions.js';
import type { Records } from './records.js';

export type Finding = [check: string, detail: string];

/** What is wrong with a saga that moves money and has ended. Its records can no longer change. */
export function* checkEnded(
  run: Run<Movement>,
  records: Records,
  conversations: Conversation[],
): Generator<Finding> {
  const moved = run.status === 'settled' || run.status === 'blocked';
  yield* moved ? checkMoved(run, records) : checkUnwound(run, records);
  yield* checkDecisions(run, records, conversations);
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

function reversed(line: generalLedger.Line): generalLedger.Line {
  const { DEBIT, CREDIT } = generalLedger.Direction;
  return { ...line, direction: line.direction === DEBIT ? CREDIT : DEBIT };
}
