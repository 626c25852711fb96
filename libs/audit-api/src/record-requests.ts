import { summaryOf, type AuditTrail } from '@countersign/audit';
import type { Caller } from '@countersign/auth';
import type { CallHandler, ExecutionContext, NestInterceptor } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { from, lastValueFrom, type Observable } from 'rxjs';

type Request = FastifyRequest<{ Params: Record<string, string> }> & { caller?: Caller };

/**
 * Records each request that may change something, so that a new route is in the trail without anybody remembering to
 * put it there. `isExempt` is given such as `POST /v1/payments`.
 */
export class RecordRequests implements NestInterceptor {
  constructor(
    private readonly trail: AuditTrail,
    private readonly isExempt: (request: string) => boolean,
  ) {}

  intercept(context: ExecutionContext, next: CallHandler<unknown>): Observable<unknown> {
    const { method, routeOptions, caller, params, query, body } = context
      .switchToHttp()
      .getRequest<Request>();
    if (method === 'GET' || method === 'HEAD' || !caller) return next.handle();
    const route = routeOptions.url ?? '';
    const request = `${method} ${route}`;
    if (this.isExempt(request)) return next.handle();
    const event = { type: 'requested', request, query: summaryOf(query), body: summaryOf(body) };
    const subject = subjectOf(route, params, body);
    return from(this.trail.around(subject, caller.subject, event, () => lastValueFrom(next.handle())));
  }
}

/** What is acted on: a saga, or the route as far as its last parameter, or what a body creates in a collection. */
function subjectOf(route: string, params: Record<string, string>, body: unknown): string {
  if (params.correlationId) return `cases/${params.correlationId}`;
  const parts = route.split('/').slice(2);
  const last = parts.findLastIndex((part) => part.startsWith(':'));
  if (last >= 0) {
    const resource = parts.slice(0, last + 1);
    return resource.map((part) => (part.startsWith(':') ? params[part.slice(1)] : part)).join('/');
  }
  const { id, correlationId } = (body ?? {}) as Record<string, unknown>;
  if (typeof correlationId === 'string') return `cases/${correlationId}`;
  return [...parts, ...(typeof id === 'string' ? [id] : [])].join('/');
}
