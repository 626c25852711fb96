import { failureCode } from '@countersign/runtime';

/** W3C trace context, as it is sent and stored. */
export interface TraceContext {
  traceparent: string;
  tracestate?: string | undefined;
}

/** Ids and codes only: never a name, an account, an amount, a variable or an error's text. */
export type Attributes = Record<string, string | number | boolean | undefined>;

export interface SpanOptions {
  kind?: 'server' | 'client' | 'producer' | 'consumer';
  /**
   * The trace that the span belongs to, if that is not simply the current one. A current span of that same trace is
   * still its parent; one of another trace, such as an officer's request, is linked.
   */
  parent?: TraceContext | null | undefined;
  attributes?: Attributes;
  startedAt?: Date;
}

export interface Span {
  context(): TraceContext;
  annotate(attributes: Attributes): void;
  /** It is the current span for all that `work` begins. */
  within<Result>(work: () => Result): Result;
  /** A span that is never ended is never exported. `failure` is a code. */
  end(failure?: string): void;
}

export interface Tracer {
  start(name: string, options: SpanOptions): Span;
  current(): Span | undefined;
  bind<Work>(work: Work): Work;
}

/** While there is none, OpenTelemetry's SDK is not loaded, and each function here only tests this variable. */
let tracer: Tracer | undefined;

export function useTracer(next: Tracer | undefined): void {
  tracer = next;
}

export const isTracing = (): boolean => tracer !== undefined;

export const startSpan = (name: string, options: SpanOptions): Span | undefined =>
  tracer?.start(name, options);

/** For work that waits in a queue, and would otherwise run in the trace of whoever came first. */
export const inThisTrace = <Work>(work: Work): Work => tracer?.bind(work) ?? work;

export const currentTrace = (): TraceContext | undefined => tracer?.current()?.context();

export const annotate = (attributes: Attributes): void => tracer?.current()?.annotate(attributes);

export function traced<Result>(
  name: string,
  options: SpanOptions,
  work: () => Promise<Result>,
): Promise<Result> {
  const span = startSpan(name, options);
  if (!span) return work();
  return span.within(async () => {
    try {
      const result = await work();
      span.end();
      return result;
    } catch (error) {
      span.end(failureCode(error));
      throw error;
    }
  });
}

/** From the two fields as a protocol gives them. Whether they are well formed is judged when a span starts. */
export function traceContextOf(traceparent: unknown, tracestate: unknown): TraceContext | undefined {
  if (typeof traceparent !== 'string' || traceparent === '') return undefined;
  return { traceparent, ...(typeof tracestate === 'string' && tracestate !== '' && { tracestate }) };
}
