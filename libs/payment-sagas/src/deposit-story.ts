import type { Saga, Story } from '@countersign/saga';
import type { PaymentSteps } from './payment-steps.js';

const SETTLED = { status: 'settled' };

/** A deposit is a payment out of the bank's own deposits account, with nobody to assess or to screen. */
export function depositStory(saga: Saga<PaymentSteps>): Story {
  return {
    async forward() {
      const args = { to: 'creditor' } as const;
      await saga.step('reserveFunds', { summary: 'Reserve the funds' });
      await saga.step('postJournalEntry', { summary: 'Post the journal entry', args });
      await saga.step('bookFunds', { summary: 'Book the funds to the account', args });
      return SETTLED;
    },
    async unwind() {
      if ((await saga.insist('barBooking', { summary: 'Undo: bar the booking' })) !== 'barred')
        return SETTLED;
      await saga.insist('reverseJournalEntry', { summary: 'Undo: reverse the journal entry' });
      await saga.insist('releaseFunds', { summary: 'Undo: release the funds' });
      return undefined;
    },
  };
}
