export { isLeftByContractTest } from './marks.js';
export { runSuite, type Result, type Suite } from './run-suite.js';
export { SUITES, type SuiteName } from './suites/suites.js';
