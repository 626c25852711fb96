import type { Ending, Saga } from '@countersign/saga';
import type { PaymentSteps } from './payment-steps.js';

export const SETTLED = { status: 'settled' };

/** The last two steps of every saga that moves money. */
export async function settle(saga: Saga<PaymentSteps>, whom: string): Promise<Ending> {
  const args = { to: 'creditor' } as const;
  await saga.step('postJournalEntry', { summary: 'Post the journal entry', args });
  await saga.step('bookFunds', { summary: `Book the funds to ${whom}`, args });
  return SETTLED;
}

/** The unwinding of a saga that uses no limit and never blocks. */
export async function undoMovement(saga: Saga<PaymentSteps>): Promise<Ending | undefined> {
  if ((await saga.insist('barBooking', { summary: 'Undo: bar the booking' })) !== 'barred') return SETTLED;
  await saga.insist('reverseJournalEntry', { summary: 'Undo: reverse the journal entry' });
  await saga.insist('releaseFunds', { summary: 'Undo: release the funds' });
  return undefined;
}
