import { ANYBODY, NO_TOKEN, only, type Table } from './rules.js';

export const OPERATORS = only(['operator']);
export const INSPECTORS = only(['operator', 'auditor']);
export const AUDITORS = only(['auditor']);

export const EVERY_SERVICE: Table = {
  'GET /health/live': NO_TOKEN,
  'GET /health/ready': NO_TOKEN,
  'Health.Check': NO_TOKEN,
  'Health.List': NO_TOKEN,
  'Health.Watch': NO_TOKEN,
  'GET /metrics': only(['monitoring', 'operator', 'auditor']),
};

export const BOTH_SIDES: Table = {
  ...EVERY_SERVICE,
  'GET /openapi.json': ANYBODY,
  'GET /v1/audit/entries': AUDITORS,
  'GET /v1/audit/verification': INSPECTORS,
  'GET /v1/seam/alerts': INSPECTORS,
  'GET /v1/seam/parked-messages': INSPECTORS,
  'GET /v1/seam/parked-messages/:id': INSPECTORS,
  'POST /v1/seam/parked-messages/:id/replay': OPERATORS,
  'POST /v1/seam/parked-messages/:id/discard': OPERATORS,
  'SeamService.Deliver': only(['seam']),
};
