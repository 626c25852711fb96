import type { Saga, Story } from '@countersign/saga';
import { settle, undoMovement } from './movement.js';
import type { PaymentSteps } from './payment-steps.js';
import { screen } from './payment-story.js';

export const RELEASE_REVIEW = 'release-approval';

/**
 * Its parties may well still be listed, so a match does not stop a release: its approvers are shown each one. Unlike
 * a payment it may unwind over a match that nobody has seen, since that leaves the funds blocked.
 */
export function releaseStory(saga: Saga<PaymentSteps>): Story {
  return {
    async forward() {
      await saga.step('reserveFunds', { summary: 'Reserve the blocked funds' });
      let round = 1;
      await screen(saga, round);
      // An approval covers the matches that its people saw, so a new one asks them again.
      do await saga.approval(RELEASE_REVIEW, round);
      while ((await screen(saga, ++round)) === 'hit');
      return settle(saga, 'their recipient');
    },
    unwind: () => undoMovement(saga),
  };
}
