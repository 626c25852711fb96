export { readDecisions } from './read-decisions.js';
export type { Decision } from './decision.js';
