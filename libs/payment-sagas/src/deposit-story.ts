import type { Saga, Story } from '@countersign/saga';
import { settle, undoMovement } from './movement.js';
import type { PaymentSteps } from './payment-steps.js';

/** A deposit is a payment out of the bank's own deposits account, with nobody to assess or to screen. */
export function depositStory(saga: Saga<PaymentSteps>): Story {
  return {
    async forward() {
      await saga.step('reserveFunds', { summary: 'Reserve the funds' });
      return settle(saga, 'the account');
    },
    unwind: () => undoMovement(saga),
  };
}
