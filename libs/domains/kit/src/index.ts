export { accountChange, accountControl, accountStatus, newAccount, subject } from './account-terms.js';
export { ChangeSet } from './change-set.js';
export { answerEach, anyAccountId, digestOf } from './items.js';
export { inLanes } from './lanes.js';
export { cursor, cursorOf, pageLimit, pageOf } from './paging.js';
export { conflict, done, refusedBy, undone, type Outcome } from './refusals.js';
export { selecting } from './selection.js';
