export * as seam from './generated/countersign/seam/v1/seam.js';
