export { BackgroundLoop } from './background-loop.js';
export { Doorbell } from './doorbell.js';
export { commaList, port, readEnvironment, serviceSettings } from './environment.js';
export { failureCode, log } from './log.js';
export { isOutage } from './outage.js';
export { packageRoot } from './package-root.js';
export { Refusal, parseOrRefuse, refusalOfIssues, type FieldProblem, type RefusalKind } from './refusal.js';
export { runService, type OnStop } from './run-service.js';
export { correlationId, plainText } from './text.js';
