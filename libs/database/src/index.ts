export { queryWith, type Bind } from './bind.js';
export { Database } from './database.js';
export { gather } from './gather.js';
export { listWrite, rowWrite, sendMerged, type Write } from './merging.js';
export { sqlState } from './sql-state.js';
export { sql, type Parameter, type Queryable, type Statement } from './statement.js';
export { toJson } from './to-json.js';
export type { Transaction } from './transaction.js';
export { SqlMigration } from './migrations.js';
