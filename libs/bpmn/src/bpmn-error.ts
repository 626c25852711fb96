export { BpmnError } from '@countersign/handlers';
