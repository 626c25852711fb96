import { about, durations, isTracing, startSpan, traceContextOf, type Span } from '@countersign/telemetry';
import type { FastifyInstance, FastifyRequest } from 'fastify';

const served = durations('http_request', 'HTTP requests, by the pattern of their route.', [
  'method',
  'route',
  'status',
]);

/** Machines ask for these every few seconds. */
const UNTRACED = /^\/(health\/|metrics$)/;

/** The pattern, such as `/v1/accounts/:id`. The path itself may hold an account, and the query a name. */
const routeOf = (request: FastifyRequest): string => request.routeOptions.url ?? 'unmatched';

/** What a log line may say of a request. */
export function describeRequest(request: FastifyRequest): object {
  return {
    method: request.method,
    route: routeOf(request),
    correlationId: about(request.params, request.body),
  };
}

/** Times each request, and gives it a span. Add it before any hook that may turn a request away. */
export function observeRequests(fastify: FastifyInstance): void {
  const spans = new WeakMap<FastifyRequest, Span>();

  fastify.addHook('onRequest', (request, { raw: response }, done) => {
    const { method, headers } = request;
    const route = routeOf(request);
    const stopTimer = served.startTimer();
    const span =
      isTracing() && !UNTRACED.test(route)
        ? startSpan(`${method} ${route}`, {
            kind: 'server',
            parent: traceContextOf(headers.traceparent, headers.tracestate),
            attributes: { 'http.request.method': method, 'http.route': route },
          })
        : undefined;
    if (span) spans.set(request, span);

    response.once('close', () => {
      const status = response.headersSent ? response.statusCode : undefined;
      stopTimer({ method, route, status: status ?? 'abandoned' });
      span?.annotate({
        'http.response.status_code': status,
        'countersign.correlation_id': about(request.params, request.body),
      });
      span?.end(status && status >= 500 ? String(status) : undefined);
    });
    done();
  });

  // Not sooner: a body arrives in its connection's context, which is no request's.
  fastify.addHook('preHandler', (request, _reply, done) => {
    const span = spans.get(request);
    if (span) span.within(done);
    else done();
  });
}
