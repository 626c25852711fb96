import { depositStory } from './deposit-story.js';
import { paymentStory } from './payment-story.js';

/** The sagas that ship, by name. */
export const STORIES = { payment: paymentStory, deposit: depositStory };
