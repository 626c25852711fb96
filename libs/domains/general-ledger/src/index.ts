export { generalLedger, generalLedgerSchema } from './general-ledger.js';
