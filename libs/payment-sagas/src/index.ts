export { depositStory } from './deposit-story.js';
export { HIT_REVIEW, REFERRAL_REVIEW, paymentStory } from './payment-story.js';
export type { Destination, PaymentSteps } from './payment-steps.js';
