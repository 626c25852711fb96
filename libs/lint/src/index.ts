export { bpmnlintOptions } from './bpmnlint.js';
export { asRefusal, lint, lintProcesses, type Finding, type Report } from './lint.js';
export type { Segment } from './segments.js';
