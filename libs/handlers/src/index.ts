export { BpmnError } from './bpmn-error.js';
export type * from './handler.js';
