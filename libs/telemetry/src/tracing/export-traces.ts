import { setTimeout as sleep } from 'node:timers/promises';
import { failureCode, log, logListeners } from '@countersign/runtime';
import { context, isSpanContextValid, trace } from '@opentelemetry/api';
import { AsyncLocalStorageContextManager } from '@opentelemetry/context-async-hooks';
import { setGlobalErrorHandler } from '@opentelemetry/core';
import {
  defaultResource,
  detectResources,
  envDetector,
  resourceFromAttributes,
} from '@opentelemetry/resources';
import { BasicTracerProvider, BatchSpanProcessor } from '@opentelemetry/sdk-trace-base';
import { otelTracer } from './otel-tracer.js';
import type { OtlpProtocol } from './start-tracing.js';
import { useTracer } from './tracing.js';

const EXPORTERS = {
  'http/protobuf': () => import('@opentelemetry/exporter-trace-otlp-proto'),
  'http/json': () => import('@opentelemetry/exporter-trace-otlp-http'),
  grpc: () => import('@opentelemetry/exporter-trace-otlp-grpc'),
};

/** A collector that is down must not hold up a restart. */
const LAST_EXPORT_MS = 2_000;

/** Turns tracing on. Returns what exports the last spans and turns it off. */
export async function exportTraces(service: string, protocol: OtlpProtocol): Promise<() => Promise<void>> {
  const { OTLPTraceExporter } = await EXPORTERS[protocol]();
  const provider = new BasicTracerProvider({
    resource: defaultResource()
      .merge(resourceFromAttributes({ 'service.name': `countersign-${service}` }))
      .merge(detectResources({ detectors: [envDetector] })),
    spanProcessors: [new BatchSpanProcessor(new OTLPTraceExporter())],
  });
  setGlobalErrorHandler((error) => log.warn({ failure: failureCode(error) }, 'spans could not be exported'));
  context.setGlobalContextManager(new AsyncLocalStorageContextManager().enable());
  // So that a handler's own spans join the trace.
  trace.setGlobalTracerProvider(provider);
  useTracer(otelTracer(provider.getTracer('countersign')));
  logListeners.fields = () => {
    const span = trace.getActiveSpan()?.spanContext();
    return span && isSpanContextValid(span) ? { trace_id: span.traceId, span_id: span.spanId } : {};
  };
  log.info({ protocol }, 'exporting traces');

  return async () => {
    useTracer(undefined);
    await Promise.race([provider.shutdown(), sleep(LAST_EXPORT_MS, undefined, { ref: false })]);
  };
}
