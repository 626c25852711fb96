export * as domain from './generated/countersign/domain/v1/domain.js';
export * as generalLedger from './generated/countersign/generalledger/v1/general_ledger.js';
export * as payments from './generated/countersign/payments/v1/payments.js';
export * as positionKeeping from './generated/countersign/positionkeeping/v1/position_keeping.js';
export * as risk from './generated/countersign/risk/v1/risk.js';
export * as sagas from './generated/countersign/sagas/v1/sagas.js';
export * as screening from './generated/countersign/screening/v1/screening.js';
export * as seam from './generated/countersign/seam/v1/seam.js';
export type * from './service.js';
