import { once } from 'node:events';
import { promisify } from 'node:util';
import { requireAccess, type Access, type Caller, type TokenVerifier } from '@countersign/auth';
import type { RequestOf, ResultOf, ServiceDefinition } from '@countersign/contracts';
import { Capacity, MAX_CALLS } from '@countersign/runtime';
import * as grpc from '@grpc/grpc-js';
import { HealthImplementation } from 'grpc-health-check';
import { answerObserved } from './observe-call.js';
import { reflectionOf } from './reflection.js';
import { statusOf } from './status.js';
import { serverCredentials, type TlsSettings } from './tls.js';
import { MAX_MESSAGE_BYTES, onTheWire } from './wire.js';

export interface CallContext {
  /** A streaming handler must end when this aborts: its caller has gone, or the server is stopping. */
  ended: AbortSignal;
}

export type Handlers<Definition extends ServiceDefinition> = {
  [Name in keyof Definition['methods']]: (
    request: RequestOf<Definition['methods'][Name]>,
    caller: Caller,
    call: CallContext,
  ) => ResultOf<Definition['methods'][Name]>;
};

/** Stands around each unary call whose caller has been admitted. */
export type Interceptor = (
  call: { service: string; method: string; request: unknown; caller: Caller },
  next: () => Promise<unknown>,
) => Promise<unknown>;

type Handler = (request: unknown, caller: Caller, call: CallContext) => unknown;
type Admit = (call: { metadata: grpc.Metadata }) => Promise<Caller>;

const DRAIN_MS = 5_000;

/** A gRPC server with health and reflection. Every call but a health check needs a token. */
export class RpcServer {
  private readonly server = new grpc.Server({ 'grpc.max_receive_message_length': MAX_MESSAGE_BYTES });
  private readonly health = new HealthImplementation({ '': 'SERVING' });
  private readonly stopping = new AbortController();
  private readonly capacity = new Capacity(MAX_CALLS, 'calls in hand');
  private readonly served: string[] = [];

  constructor(
    private readonly verifier: TokenVerifier,
    private readonly tls: TlsSettings = {},
    private readonly intercept: Interceptor = (_call, next) => next(),
  ) {}

  /** `access` is one rule for the whole service, or one for each method. */
  serve<Definition extends ServiceDefinition>(
    definition: Definition,
    handlers: Handlers<Definition>,
    access: Access | Record<keyof Definition['methods'], Access>,
  ): this {
    const service = definition.fullName.slice(definition.fullName.lastIndexOf('.') + 1);
    for (const [name, method] of Object.entries(definition.methods)) {
      const rule = typeof access === 'string' || Array.isArray(access) ? access : (access as never)[name];
      const admit = this.admitting(rule as Access);
      const handler = (handlers[name] as Handler).bind(handlers);
      const implementation = method.responseStream
        ? this.streaming(admit, handler)
        : this.unary(`${definition.fullName}/${method.name}`, admit, (request, caller, call) =>
            this.intercept(
              { service, method: name, request, caller },
              async () => await handler(request, caller, call),
            ),
          );
      this.server.addService({ [name]: onTheWire(definition, method) }, { [name]: implementation });
    }
    this.served.push(definition.fullName);
    this.health.setStatus(definition.fullName, 'SERVING');
    return this;
  }

  /** Returns the port, which matters when 0 was asked for. */
  async listen(host: string, port: number): Promise<number> {
    this.health.addToServer(this.server);
    for (const { definition, handlers } of reflectionOf(this.served, this.admitting('signed-in'))) {
      this.server.addService(definition, handlers);
    }
    const address = `${host.includes(':') ? `[${host}]` : host}:${port}`;
    return promisify(this.server.bindAsync.bind(this.server))(address, serverCredentials(this.tls));
  }

  async close(): Promise<void> {
    for (const name of ['', ...this.served]) this.health.setStatus(name, 'NOT_SERVING');
    this.stopping.abort();
    const impatience = setTimeout(() => this.server.forceShutdown(), DRAIN_MS);
    await promisify(this.server.tryShutdown.bind(this.server))();
    clearTimeout(impatience);
  }

  private admitting(access: Access): Admit {
    return async ({ metadata }) => {
      const caller = await this.verifier.authenticate(metadata.get('authorization')[0]?.toString());
      requireAccess(caller, access);
      return caller;
    };
  }

  private unary(method: string, admit: Admit, handler: Handler): grpc.handleUnaryCall<unknown, unknown> {
    const context = { ended: this.stopping.signal };
    return (call, answer) =>
      answerObserved(method, call, answer, () =>
        this.capacity.run(async () => handler(call.request, await admit(call), context)),
      );
  }

  private streaming(admit: Admit, handler: Handler): grpc.handleServerStreamingCall<unknown, unknown> {
    return (call) => {
      const gone = new AbortController();
      call.once('cancelled', () => gone.abort());
      const signal = AbortSignal.any([gone.signal, this.stopping.signal]);
      admit(call)
        .then(async (caller) => {
          for await (const message of handler(call.request, caller, {
            ended: signal,
          }) as AsyncIterable<unknown>) {
            if (!call.write(message)) await once(call, 'drain', { signal });
          }
          call.end();
        })
        .catch((error: unknown) => (signal.aborted ? call.end() : call.emit('error', statusOf(error))));
    };
  }
}
