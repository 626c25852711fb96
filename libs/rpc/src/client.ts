import type { TokenSource } from '@countersign/auth';
import type { Service, ServiceDefinition } from '@countersign/contracts';
import { currentTrace } from '@countersign/telemetry';
import * as grpc from '@grpc/grpc-js';
import { errorOf } from './status.js';
import { channelCredentials, type TlsSettings } from './tls.js';
import { MAX_MESSAGE_BYTES, onTheWire } from './wire.js';

export type RpcClient<Definition extends ServiceDefinition> = Service<Definition> & { close(): void };

interface ClientOptions {
  /** host:port */
  address: string;
  tokens: TokenSource;
  /** For each call that does not stream. */
  deadlineMs: number;
  tls?: TlsSettings;
}

/** A client of a generated service. It connects when first used, and reconnects by itself. */
export function connect<Definition extends ServiceDefinition>(
  definition: Definition,
  { address, tokens, deadlineMs, tls = {} }: ClientOptions,
): RpcClient<Definition> {
  const client = new grpc.Client(address, channelCredentials(tls), {
    'grpc.max_receive_message_length': MAX_MESSAGE_BYTES,
    // The defaults back off to two minutes, which would prolong every outage by as much.
    'grpc.initial_reconnect_backoff_ms': 100,
    'grpc.max_reconnect_backoff_ms': 1_000,
    'grpc.keepalive_time_ms': 30_000,
    'grpc.keepalive_timeout_ms': 10_000,
    // Callers own their retries.
    'grpc.enable_retries': 0,
    'grpc.enable_channelz': 0,
  });

  async function headers(): Promise<grpc.Metadata> {
    const metadata = new grpc.Metadata();
    metadata.set('authorization', `Bearer ${await tokens.token()}`);
    const trace = currentTrace();
    if (trace) metadata.set('traceparent', trace.traceparent);
    if (trace?.tracestate) metadata.set('tracestate', trace.tracestate);
    return metadata;
  }

  const methods = Object.entries(definition.methods).map(([name, method]) => {
    const { path, requestSerialize: encode, responseDeserialize: decode } = onTheWire(definition, method);

    async function unary(request: unknown): Promise<unknown> {
      const metadata = await headers();
      const options = { deadline: Date.now() + deadlineMs };
      return new Promise((resolve, reject) => {
        client.makeUnaryRequest(path, encode, decode, request, metadata, options, (error, response) => {
          if (error) reject(errorOf(error));
          else resolve(response);
        });
      });
    }

    async function* streaming(request: unknown): AsyncIterable<unknown> {
      const call = client.makeServerStreamRequest(path, encode, decode, request, await headers());
      try {
        yield* call;
      } catch (error) {
        throw errorOf(error as grpc.ServiceError);
      } finally {
        call.on('error', () => undefined).cancel();
      }
    }

    return [name, method.responseStream ? streaming : unary];
  });
  return { ...Object.fromEntries(methods), close: () => client.close() } as RpcClient<Definition>;
}
