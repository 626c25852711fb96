import { summaryOf, type AuditTrail } from '@countersign/audit';
import type { Interceptor } from '@countersign/rpc';

const READS = /^(retrieve|search|list)/;

/** `RecordRequests` for gRPC. `isExempt` is given such as `PaymentService.initiatePayment`. */
export function recordCalls(trail: AuditTrail, isExempt: (call: string) => boolean): Interceptor {
  return ({ service, method, request, caller }, next) => {
    const call = `${service}.${method}`;
    if (READS.test(method) || isExempt(call)) return next();
    const event = { type: 'requested', request: call, body: summaryOf(request) };
    return trail.around(subjectOf(service, request as Record<string, unknown>), caller.subject, event, next);
  };
}

/** The same chains as over REST. */
function subjectOf(service: string, { id, accountId = id, correlationId }: Record<string, unknown>): string {
  if (service === 'AccountService' && typeof accountId === 'string') return `accounts/${accountId}`;
  return typeof correlationId === 'string' ? `cases/${correlationId}` : service;
}
