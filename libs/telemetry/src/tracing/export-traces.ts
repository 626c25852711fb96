import { setTimeout as sleep } from 'node:timers/promises';
import { failureCode, log, logListeners } from '@countersign/runtime';
import { context, isSpanContextValid, trace } from '@opentelemetry/api';
import { setGlobalErrorHandler } from '@opentelemetry/core';
import {
  defaultResource,
  resourceAttributesEnvDetector,
  resourceFromAttributes,
  serviceNameEnvDetector,
} from '@opentelemetry/resources';
import { NodeSDK } from '@opentelemetry/sdk-node';
import { otelTracer } from './otel-tracer.js';
import { useTracer } from './tracing.js';

/** A collector that is down must not hold up a restart. */
const LAST_EXPORT_MS = 2_000;

/** Turns tracing on, as the `OTEL_` variables say. Returns what exports the last spans and turns it off. */
export function exportTraces(service: string): () => Promise<void> {
  const sdk = new NodeSDK({
    resource: defaultResource().merge(resourceFromAttributes({ 'service.name': `countersign-${service}` })),
    // By default it would also send the command line and the host's details, and export metrics and logs.
    resourceDetectors: [resourceAttributesEnvDetector, serviceNameEnvDetector],
    metricReaders: [],
    logRecordProcessors: [],
    textMapPropagator: null,
  });
  setGlobalErrorHandler((error) => log.warn({ failure: failureCode(error) }, 'spans could not be exported'));
  // It becomes the global provider, so that a handler's own spans join the trace.
  sdk.start();
  useTracer(otelTracer(trace.getTracer('countersign')));
  logListeners.fields = () => {
    const span = trace.getActiveSpan()?.spanContext();
    return span && isSpanContextValid(span) ? { trace_id: span.traceId, span_id: span.spanId } : {};
  };
  log.info('exporting traces');

  return async () => {
    useTracer(undefined);
    trace.disable();
    context.disable();
    await Promise.race([sdk.shutdown(), sleep(LAST_EXPORT_MS, undefined, { ref: false })]);
  };
}
