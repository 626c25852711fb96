import { FILE_DESCRIPTORS } from '@countersign/contracts';
import type * as grpc from '@grpc/grpc-js';
import { ReflectionService } from '@grpc/reflection';
import { statusOf } from './status.js';

type Stream = grpc.ServerDuplexStream<unknown, unknown>;

interface Reflection {
  definition: grpc.ServiceDefinition;
  handlers: grpc.UntypedServiceImplementation;
}

/** Each version of the reflection service, describing the shipped protos to callers whom `admit` lets in. */
export function reflectionOf(services: string[], admit: (call: Stream) => Promise<unknown>): Reflection[] {
  const fileDescriptorProtos = FILE_DESCRIPTORS.map((descriptor) => Buffer.from(descriptor, 'base64'));
  const protos = { all: { fileDescriptorProtos } } as unknown as ConstructorParameters<
    typeof ReflectionService
  >[0];

  const versions: Reflection[] = [];
  new ReflectionService(protos, { services: [...services, 'grpc.health.v1.Health'] }).addToServer({
    addService(definition, open) {
      const guarded = Object.entries(open).map(([name, handler]) => [
        name,
        (call: Stream) =>
          void admit(call).then(
            () => (handler as (call: Stream) => void)(call),
            (error: unknown) => call.emit('error', statusOf(error)),
          ),
      ]);
      versions.push({ definition, handlers: Object.fromEntries(guarded) as Reflection['handlers'] });
    },
  });
  return versions;
}
