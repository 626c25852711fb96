export * as seam from './generated/countersign/seam/v1/seam.js';
export type * from './service.js';
