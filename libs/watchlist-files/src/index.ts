export { LIST_LIMITS, type ListFile, type ReadList } from './list-file.js';
export { ownList, readOwnEntries } from './own-json.js';
export { readWatchlists } from './read-watchlists.js';
