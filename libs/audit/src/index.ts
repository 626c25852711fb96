export { AuditTrail, type AuditOptions } from './audit-trail.js';
export type { Break } from './chain-walk.js';
export { chainOf, type Act, type AuditEvent, type Head } from './entry.js';
export { AuditKeys, auditSettings } from './keys.js';
export { entryQuery, type Chain, type Proof, type ReadEntry } from './reading.js';
export { inBatches } from './in-batches.js';
export { AUDIT_TABLES, AuditTables1798761500000 } from './tables.js';
export type { Owner, Verification } from './verify.js';
export { summaryOf } from './summary.js';
