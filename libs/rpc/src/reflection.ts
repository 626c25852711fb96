import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { packageRoot } from '@countersign/runtime';
import type * as grpc from '@grpc/grpc-js';
import { loadSync } from '@grpc/proto-loader';
import { ReflectionService } from '@grpc/reflection';
import { protoPath as healthProto } from 'grpc-health-check';
import { statusOf } from './status.js';

type Stream = grpc.ServerDuplexStream<unknown, unknown>;

interface Reflection {
  definition: grpc.ServiceDefinition;
  handlers: grpc.UntypedServiceImplementation;
}

/** Each version of the reflection service, describing the shipped protos to callers whom `admit` lets in. */
export function reflectionOf(services: string[], admit: (call: Stream) => Promise<unknown>): Reflection[] {
  const root = join(packageRoot(), 'proto');
  const files = readdirSync(root, { recursive: true, encoding: 'utf8' }).filter((file) =>
    file.endsWith('.proto'),
  );
  const protos = loadSync([...files, healthProto], { includeDirs: [root], keepCase: true });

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
