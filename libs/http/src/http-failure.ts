import { Refusal, isOutage, log, type FieldProblem, type RefusalKind } from '@countersign/runtime';
import { HttpException, type ArgumentsHost } from '@nestjs/common';
import { describeRequest } from './observe-requests.js';

export interface HttpFailure {
  status: number;
  detail: string;
  problems: readonly FieldProblem[];
  headers: Record<string, string>;
}

const STATUS: Record<RefusalKind, number> = {
  invalid: 400,
  unauthenticated: 401,
  forbidden: 403,
  'not-found': 404,
  conflict: 409,
  'too-large': 413,
  overloaded: 429,
  unsupported: 501,
  unavailable: 503,
};

const HEADERS: Record<number, Record<string, string>> = {
  401: { 'www-authenticate': 'Bearer' },
  429: { 'retry-after': '1' },
  503: { 'retry-after': '1' },
};

/** What to tell the caller about anything that a route threw. A defect is logged here, and not described. */
export function httpFailure(error: unknown, host: ArgumentsHost): HttpFailure {
  const { status, detail, problems = [] } = classify(error, host);
  return { status, detail, problems, headers: HEADERS[status] ?? {} };
}

function classify(
  error: unknown,
  host: ArgumentsHost,
): Pick<HttpFailure, 'status' | 'detail'> & Partial<HttpFailure> {
  if (error instanceof Refusal) {
    return { status: STATUS[error.kind], detail: error.message, problems: error.problems };
  }
  // Fastify's own errors, such as a body that is too large or is not JSON, carry a statusCode.
  const status =
    error instanceof HttpException
      ? error.getStatus()
      : ((error as { statusCode?: number }).statusCode ?? 500);
  if (status < 500) {
    const { message } = error as Error;
    if (status === 415)
      return { status, detail: `${message}. Send JSON, with "Content-Type: application/json".` };
    if (![400, 413].includes(status)) return { status, detail: message };
    return { status, detail: message, problems: [{ field: 'body', message }] };
  }
  log.error({ err: error, ...describeRequest(host.switchToHttp().getRequest()) }, 'a request failed');
  return isOutage(error)
    ? { status: 503, detail: 'A service that this depends on does not answer. Send the same request again.' }
    : { status: 500, detail: 'The request failed. The log of the service has the cause.' };
}
