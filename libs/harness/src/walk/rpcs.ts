import { once } from 'node:events';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import {
  createFileRegistry,
  fromBinary,
  fromJson,
  toBinary,
  toJsonString,
  type DescMethod,
  type FileRegistry,
  type JsonValue,
} from '@bufbuild/protobuf';
import { FileDescriptorProtoSchema, type FileDescriptorProto } from '@bufbuild/protobuf/wkt';
import * as grpc from '@grpc/grpc-js';
import { loadSync, type ServiceDefinition } from '@grpc/proto-loader';
import type { Answer, Operation } from './operation.js';

const AS_HTTP = new Map([
  [grpc.status.UNAUTHENTICATED, 401],
  [grpc.status.PERMISSION_DENIED, 403],
  [grpc.status.NOT_FOUND, 404],
  [grpc.status.INVALID_ARGUMENT, 400],
]);

const library = dirname(createRequire(import.meta.url).resolve('@grpc/reflection'));
const REFLECTION = loadSync(join(library, '../proto/grpc/reflection/v1/reflection.proto'))[
  'grpc.reflection.v1.ServerReflection'
] as ServiceDefinition;

interface Reflected {
  listServicesResponse: { service: { name: string }[] };
  fileDescriptorResponse: { fileDescriptorProto: Uint8Array[] };
}

/** What the server's reflection lists, by `Service.Method`. */
export async function rpcsOf(client: grpc.Client, token: string): Promise<Map<string, Operation>> {
  async function reflect(question: object): Promise<Reflected> {
    const { path, requestSerialize, responseDeserialize } =
      REFLECTION.ServerReflectionInfo as ServiceDefinition[string];
    const call = client.makeBidiStreamRequest(path, requestSerialize, responseDeserialize, metadataOf(token));
    return ((await once(call.end(question), 'data')) as [Reflected])[0];
  }

  const found = new Map<string, Operation>();
  for (const { name } of (await reflect({ listServices: '*' })).listServicesResponse.service) {
    const files = (
      await reflect({ fileContainingSymbol: name })
    ).fileDescriptorResponse.fileDescriptorProto.map((bytes) =>
      fromBinary(FileDescriptorProtoSchema, Uint8Array.from(bytes)),
    );
    const load = (file: FileDescriptorProto | undefined): FileRegistry =>
      createFileRegistry(file as FileDescriptorProto, (path) =>
        load(files.find((one) => one.name === path)).getFile(path),
      );
    for (const method of load(files[0]).getService(name)?.methods ?? [])
      found.set(`${method.parent.name}.${method.name}`, rpc(client, method));
  }
  return found;
}

/** On the wire every kind of call is a stream. Its first message or its error is the answer. */
function rpc(client: grpc.Client, { parent, name, input, output }: DescMethod): Operation {
  return async (token, { body = {} } = {}): Promise<Answer> => {
    const call = client.makeBidiStreamRequest(
      `/${parent.typeName}/${name}`,
      (json: unknown) => Buffer.from(toBinary(input, fromJson(input, json as JsonValue))),
      (bytes) => toJsonString(output, fromBinary(output, Uint8Array.from(bytes))),
      metadataOf(token),
    );
    try {
      const [text] = (await once(call.end(body), 'data')) as [string];
      return { status: 200, text };
    } catch (error) {
      const { code, message } = error as grpc.ServiceError;
      return { status: AS_HTTP.get(code) ?? 500, text: message };
    } finally {
      call.on('error', () => undefined).cancel();
    }
  };
}

function metadataOf(token: string | undefined): grpc.Metadata {
  return grpc.Metadata.fromHttp2Headers(token ? { authorization: `Bearer ${token}` } : {});
}
