/** A saga's own row says who started it, with what and when, and a seam message is signed and kept by its inbox. */
const HOT_PATHS = new Set([
  'POST /v1/payments',
  'POST /v1/sagas/:name',
  'PaymentService.initiatePayment',
  'SagaService.startSaga',
  'SeamService.deliver',
]);

/** Every other request that may change something is recorded in the audit trail. */
export const isExemptFromAudit = (request: string): boolean => HOT_PATHS.has(request);
