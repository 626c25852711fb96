export { AuditModule } from './audit.module.js';
export { RecordRequests } from './record-requests.js';
