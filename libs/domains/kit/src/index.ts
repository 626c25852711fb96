export { accountChange, accountControl, accountStatus, newAccount, subject } from './account-terms.js';
export { ChangeSet } from './change-set.js';
export { answerEach, anyAccountId, digestOf } from './items.js';
export { journalEntry, unsigned, type SignedLine } from './journal-entry.js';
export { inLanes } from './lanes.js';
export { cursor, cursorOf, pageLimit, pageOf } from './paging.js';
export { conflict, done, refusedBy, undone, type Outcome } from './refusals.js';
export { newBooking, newReservation } from './reservation-items.js';
export { selecting, selectionOf } from './selection.js';
