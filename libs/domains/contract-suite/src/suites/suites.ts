import { generalLedgerSuite } from './general-ledger.js';
import { positionKeepingSuite } from './position-keeping.js';
import { riskSuite } from './risk.js';
import { screeningSuite } from './screening.js';

export const SUITES = {
  'position-keeping': positionKeepingSuite,
  risk: riskSuite,
  screening: screeningSuite,
  'general-ledger': generalLedgerSuite,
};

export type SuiteName = keyof typeof SUITES;
