export { exportCase, type CaseExport } from './case-export.js';
export { Cases, caseListing, type Case } from './cases.js';
export { TaskSide, type TaskSideOptions } from './task-side.js';
export { listOpenConversations } from './open-conversations.js';
