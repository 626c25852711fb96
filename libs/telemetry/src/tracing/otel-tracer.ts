import * as otel from '@opentelemetry/api';
import { W3CTraceContextPropagator } from '@opentelemetry/core';
import type { Attributes, Span, TraceContext, Tracer } from './tracing.js';

const KINDS = {
  server: otel.SpanKind.SERVER,
  client: otel.SpanKind.CLIENT,
  producer: otel.SpanKind.PRODUCER,
  consumer: otel.SpanKind.CONSUMER,
};

const w3c = new W3CTraceContextPropagator();

export function otelTracer(tracer: otel.Tracer): Tracer {
  return {
    start(name, { kind, parent, attributes, startedAt }) {
      const current = otel.trace.getActiveSpan()?.spanContext();
      const stored = parent ? spanContextOf(parent) : undefined;
      const leavesCurrent = stored !== undefined && stored.traceId !== current?.traceId;
      const span = tracer.startSpan(
        name,
        {
          kind: kind && KINDS[kind],
          attributes,
          startTime: startedAt,
          links: leavesCurrent && current ? [{ context: current }] : [],
        },
        leavesCurrent ? otel.trace.setSpanContext(otel.ROOT_CONTEXT, stored) : otel.context.active(),
      );
      return new OtelSpan(span);
    },
    bind: (work) => otel.context.bind(otel.context.active(), work),
    current() {
      const span = otel.trace.getActiveSpan();
      return span && new OtelSpan(span);
    },
  };
}

class OtelSpan implements Span {
  constructor(private readonly span: otel.Span) {}

  context(): TraceContext {
    const carrier = { traceparent: '' };
    w3c.inject(otel.trace.setSpan(otel.ROOT_CONTEXT, this.span), carrier, otel.defaultTextMapSetter);
    return carrier;
  }

  annotate(attributes: Attributes): void {
    this.span.setAttributes(attributes);
  }

  within<Result>(work: () => Result): Result {
    return otel.context.with(otel.trace.setSpan(otel.ROOT_CONTEXT, this.span), work);
  }

  end(failure?: string): void {
    if (failure !== undefined)
      this.span.setStatus({ code: otel.SpanStatusCode.ERROR }).setAttribute('error.type', failure);
    this.span.end();
  }
}

function spanContextOf(carrier: TraceContext): otel.SpanContext | undefined {
  return otel.trace.getSpanContext(w3c.extract(otel.ROOT_CONTEXT, carrier, otel.defaultTextMapGetter));
}
