export { HIT_REVIEW, REFERRAL_REVIEW } from './payment-story.js';
export type { ReconciliationCounts } from './reconciliation.js';
export { RELEASE_REVIEW } from './release-story.js';
export { RETURN_REVIEW } from './return-story.js';
export { STORIES } from './stories.js';
export type { Destination, PaymentSteps } from './payment-steps.js';
