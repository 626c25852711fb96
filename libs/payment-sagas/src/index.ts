export { HIT_REVIEW, REFERRAL_REVIEW } from './payment-story.js';
export { STORIES } from './stories.js';
export type { Destination, PaymentSteps } from './payment-steps.js';
