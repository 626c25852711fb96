interface Codec<Message> {
  encode(message: Message): { finish(): Uint8Array };
  decode(bytes: Uint8Array): Message;
}

export interface MethodDefinition {
  readonly name: string;
  readonly requestType: Codec<unknown>;
  readonly responseType: Codec<unknown>;
  readonly responseStream: boolean;
}

/** What is generated for each service in `proto/`. */
export interface ServiceDefinition {
  readonly fullName: string;
  readonly methods: Readonly<Record<string, MethodDefinition>>;
}

export type RequestOf<Method extends MethodDefinition> = ReturnType<Method['requestType']['decode']>;

export type ResultOf<Method extends MethodDefinition> = Method['responseStream'] extends true
  ? AsyncIterable<ReturnType<Method['responseType']['decode']>>
  : Promise<ReturnType<Method['responseType']['decode']>>;

/** A service as its callers see it, whether it runs in this process or behind gRPC. */
export type Service<Definition extends ServiceDefinition> = {
  [Name in keyof Definition['methods']]: (
    request: RequestOf<Definition['methods'][Name]>,
  ) => ResultOf<Definition['methods'][Name]>;
};
