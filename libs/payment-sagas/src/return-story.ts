import type { Saga, Story } from '@countersign/saga';
import { settle } from './movement.js';
import type { PaymentSteps } from './payment-steps.js';
import { block, reviewHit, screen, unwind } from './payment-story.js';

export const RETURN_REVIEW = 'return-approval';

/**
 * A payment in the other direction, with two approvers in place of the risk rules. Either party may have been listed
 * since. Screening comes after the approval, so that one person's request can never end in a block.
 */
export function returnStory(saga: Saga<PaymentSteps>): Story {
  return {
    async forward() {
      await saga.step('reserveFunds', { summary: 'Reserve the funds where they were paid' });
      await saga.approval(RETURN_REVIEW);
      for (let round = 1; (await screen(saga, round)) === 'hit'; round++) {
        if ((await reviewHit(saga, round)) === 'block') return block(saga);
      }
      return settle(saga, 'the payer');
    },
    unwind: () => unwind(saga, { usesLimit: false }),
  };
}
