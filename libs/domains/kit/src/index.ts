export { ChangeSet } from './change-set.js';
export { answerEach, anyAccountId, digestOf } from './items.js';
export { cursor, pageLimit, pageOf } from './paging.js';
export { conflict, done, refusedBy, undone, type Outcome } from './refusals.js';
export { selecting } from './selection.js';
