import { readFileSync } from 'node:fs';
import { log } from '@countersign/runtime';
import { NativeConnection, Runtime, type LogLevel, type LogMetadata } from '@temporalio/worker';
import { z } from 'zod';

export const temporalSettings = {
  TEMPORAL_ADDRESS: z.string(),
  TEMPORAL_NAMESPACE: z.string().default('default'),
  /** On by default with an API key or any of the files. */
  TEMPORAL_TLS: z.stringbool().optional(),
  TEMPORAL_TLS_CA_FILE: z.string().optional(),
  TEMPORAL_TLS_CERT_FILE: z.string().optional(),
  TEMPORAL_TLS_KEY_FILE: z.string().optional(),
  TEMPORAL_API_KEY: z.string().optional(),
};

export type TemporalSettings = z.output<z.ZodObject<typeof temporalSettings>>;

export function connectTemporal(settings: TemporalSettings): Promise<NativeConnection> {
  const [serverRootCACertificate, crt, key] = [
    settings.TEMPORAL_TLS_CA_FILE,
    settings.TEMPORAL_TLS_CERT_FILE,
    settings.TEMPORAL_TLS_KEY_FILE,
  ].map((file) => (file === undefined ? undefined : readFileSync(file)));
  const apiKey = settings.TEMPORAL_API_KEY;
  const secure = settings.TEMPORAL_TLS ?? Boolean(apiKey ?? serverRootCACertificate ?? crt);
  return NativeConnection.connect({
    address: settings.TEMPORAL_ADDRESS,
    apiKey,
    tls: secure && { serverRootCACertificate, clientCertPair: crt && key && { crt, key } },
  });
}

/** Sends Temporal's warnings to our log, and leaves signals to the service. Once, before any connection. */
export function installTemporalRuntime(): void {
  const write = (level: LogLevel, message: string, { error, taskToken, ...context }: LogMetadata = {}) => {
    if (level === 'WARN') log.warn({ ...context, err: error as unknown }, message);
    if (level === 'ERROR') log.error({ ...context, err: error as unknown }, message);
  };
  const quiet = () => undefined;
  Runtime.install({
    shutdownSignals: [],
    telemetryOptions: { logging: { filter: { core: 'WARN', other: 'ERROR' }, forward: {} } },
    logger: {
      log: write,
      trace: quiet,
      debug: quiet,
      info: quiet,
      warn: (message, meta) => write('WARN', message, meta),
      error: (message, meta) => write('ERROR', message, meta),
    },
  });
}
