import { Refusal, isOutage, log, type RefusalKind } from '@countersign/runtime';
import { Metadata, status, type ServiceError, type StatusObject } from '@grpc/grpc-js';

const CODES: Record<RefusalKind, status> = {
  invalid: status.INVALID_ARGUMENT,
  unauthenticated: status.UNAUTHENTICATED,
  forbidden: status.PERMISSION_DENIED,
  'not-found': status.NOT_FOUND,
  conflict: status.ALREADY_EXISTS,
  'too-large': status.OUT_OF_RANGE,
  overloaded: status.RESOURCE_EXHAUSTED,
  unavailable: status.UNAVAILABLE,
  unsupported: status.UNIMPLEMENTED,
};

/** What to tell the caller about anything that a handler threw. A defect is logged here, and not described. */
export function statusOf(error: unknown, call: object = {}): Partial<StatusObject> {
  if (error instanceof Refusal && error.kind === 'overloaded') {
    // gRPC's own name for a time to retry, which a client with a retry policy obeys.
    const metadata = Metadata.fromHttp2Headers({ 'grpc-retry-pushback-ms': '1000' });
    return { code: CODES.overloaded, details: error.message, metadata };
  }
  if (error instanceof Refusal) return { code: CODES[error.kind], details: error.message };
  log.error({ err: error, ...call }, 'a call failed');
  return isOutage(error)
    ? { code: status.UNAVAILABLE, details: 'A service that this depends on does not answer. Call again.' }
    : { code: status.INTERNAL, details: 'The call failed. The log of the service has the cause.' };
}

/** A refusal of what was asked comes back as it would in process. Anything else is the connection's fault. */
export function errorOf(error: ServiceError): Error {
  const kind = (['invalid', 'not-found', 'conflict', 'too-large', 'unsupported'] as const).find(
    (k) => CODES[k] === error.code,
  );
  return kind ? new Refusal(kind, error.details) : error;
}
