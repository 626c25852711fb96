import { depositStory } from './deposit-story.js';
import { paymentStory } from './payment-story.js';
import { releaseStory } from './release-story.js';
import { returnStory } from './return-story.js';

/** The sagas that ship, by name. */
export const STORIES = {
  payment: paymentStory,
  deposit: depositStory,
  return: returnStory,
  release: releaseStory,
};
