import { Stop, type Ending, type Saga, type Story } from '@countersign/saga';
import { SETTLED, settle } from './movement.js';
import type { PaymentSteps } from './payment-steps.js';

export const HIT_REVIEW = 'sanctions-hit';
export const REFERRAL_REVIEW = 'risk-referral';

const BLOCKED = { status: 'blocked' };
const REJECTED_BY_PEOPLE = { status: 'rejected', reason: 'MS03' };

type PaymentSaga = Saga<PaymentSteps>;

/** docs/payments.md gives the reason for each rule here; the simulation shows that none can be left out. */
export function paymentStory(saga: PaymentSaga): Story {
  return { forward: () => pay(saga), unwind: () => unwind(saga, { usesLimit: true }) };
}

async function pay(saga: PaymentSaga): Promise<Ending> {
  await saga.step('reserveFunds', { summary: 'Reserve the funds' });
  const referred = (await saga.step('assessRisk', { summary: 'Assess the risk' })) === 'referred';
  let awaitsApproval = referred;

  // Lists change while people think, so each approval is followed by another round.
  for (let round = 1; ; round++) {
    if ((await screen(saga, round)) === 'hit') {
      if ((await reviewHit(saga, round)) === 'block') return block(saga);
    } else if (awaitsApproval) {
      await saga.approval(REFERRAL_REVIEW);
      awaitsApproval = false;
    } else {
      break;
    }
  }
  if (referred) await saga.step('noteApproval', { summary: 'Tell Risk of the approval' });
  return settle(saga, 'the creditor');
}

export async function screen(saga: PaymentSaga, round: number): Promise<'clear' | 'hit'> {
  let verdict = await saga.step('screenParties', { summary: `Screen, round ${round}`, args: { round } });
  while (verdict === 'no-list') {
    saga.bePatient();
    const args = { round, waiting: true } as const;
    verdict = await saga.step('screenParties', { summary: `Wait for a watchlist, round ${round}`, args });
  }
  return verdict;
}

/** A rejection stops the story, and so does a cancel that has waited for the hit to be cleared. */
export async function reviewHit(saga: PaymentSaga, round: number): Promise<'cleared' | 'block'> {
  const { outcome, cancelRequested } = await saga.ask(HIT_REVIEW, round);
  if (outcome === 'block') return 'block';
  if (outcome !== 'approve') throw new Stop(REJECTED_BY_PEOPLE);
  if (cancelRequested) throw Stop.cancelled();
  return 'cleared';
}

/** Frozen money goes forward: an unwind would hand it back. */
export async function block(saga: PaymentSaga): Promise<Ending> {
  const args = { to: 'blocked-funds' } as const;
  await saga.insist('postJournalEntry', { summary: 'Post to blocked funds', args });
  await saga.insist('bookFunds', { summary: 'Book to blocked funds', args });
  return BLOCKED;
}

export async function unwind(
  saga: PaymentSaga,
  { usesLimit }: { usesLimit: boolean },
): Promise<Ending | undefined> {
  // Nothing but a decision frees the funds of a hit, even of one that this run never heard of.
  let ending: Ending | undefined;
  const { roundsWithAHit } = await saga.insist('closeScreening', { summary: 'Undo: close screening' });
  for (const round of roundsWithAHit) {
    const { outcome } = await saga.ask(HIT_REVIEW, round);
    if (outcome === 'block') return block(saga);
    if (outcome === 'reject') ending = REJECTED_BY_PEOPLE;
  }

  const bar = await saga.insist('barBooking', { summary: 'Undo: bar the booking' });
  if (bar !== 'barred') return bar.bookedTo === 'blocked-funds' ? BLOCKED : SETTLED;

  await saga.insist('reverseJournalEntry', { summary: 'Undo: reverse the journal entry' });
  if (usesLimit) await saga.insist('giveBackLimit', { summary: 'Undo: give the limit back' });
  await saga.insist('releaseFunds', { summary: 'Undo: release the funds' });
  return ending;
}
