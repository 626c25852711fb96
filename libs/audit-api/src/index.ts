export { AuditModule } from './audit.module.js';
export { recordCalls } from './record-calls.js';
export { RecordRequests } from './record-requests.js';
