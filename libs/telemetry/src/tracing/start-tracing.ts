import type { OnStop } from '@countersign/runtime';
import { z } from 'zod';

const endpoint = z.url({ protocol: /^https?$/ }).optional();
const protocol = z.enum(['http/protobuf', 'http/json', 'grpc']).optional();

/** Those that choose an exporter. The SDK would pass over a wrong value without a word. */
const otelVariables = z.object({
  OTEL_TRACES_EXPORTER: z.enum(['otlp', 'none']).optional(),
  OTEL_EXPORTER_OTLP_ENDPOINT: endpoint,
  OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: endpoint,
  OTEL_EXPORTER_OTLP_PROTOCOL: protocol,
  OTEL_EXPORTER_OTLP_TRACES_PROTOCOL: protocol,
});

/** Whether the environment asks for traces to be exported. Empty means unset. */
export function asksForTraces(environment: NodeJS.ProcessEnv): boolean {
  const set = Object.fromEntries(Object.entries(environment).filter(([, value]) => value !== ''));
  if (set.OTEL_SDK_DISABLED?.toLowerCase() === 'true' || set.OTEL_TRACES_EXPORTER === 'none') return false;
  const { data, error } = otelVariables.safeParse(set);
  if (error) {
    const problems = error.issues.map(({ path, message }) => `${String(path[0])}: ${message}`);
    throw new Error(`The configuration is not valid. ${problems.join('; ')}`);
  }
  const asked =
    data.OTEL_TRACES_EXPORTER ?? data.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT ?? data.OTEL_EXPORTER_OTLP_ENDPOINT;
  return asked !== undefined;
}

/**
 * Call it before anything else starts, so that it stops last and exports the spans of the drain. It is not in the
 * index: a bundler keeps every dynamic import that it can reach, and this one would make each command load the log.
 */
export async function startTracing(service: string, onStop: OnStop): Promise<void> {
  if (!asksForTraces(process.env)) return;
  const { exportTraces } = await import('./export-traces.js');
  onStop(exportTraces(service));
}
