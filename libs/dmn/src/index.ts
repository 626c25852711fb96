export { readDecisions } from './read-decisions.js';
export type { Decision, Outcome } from './decision.js';
