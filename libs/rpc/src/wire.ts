import type { MethodDefinition, ServiceDefinition } from '@countersign/contracts';
import type * as grpc from '@grpc/grpc-js';

export const MAX_MESSAGE_BYTES = 16 * 1024 * 1024;

/** A generated method, in the shape that grpc-js wants. */
export function onTheWire(
  service: ServiceDefinition,
  { name, requestType, responseType, responseStream }: MethodDefinition,
): grpc.MethodDefinition<unknown, unknown> {
  const toBuffer = (bytes: Uint8Array) => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  return {
    path: `/${service.fullName}/${name}`,
    requestStream: false,
    responseStream,
    requestSerialize: (message) => toBuffer(requestType.encode(message).finish()),
    requestDeserialize: (bytes) => requestType.decode(bytes),
    responseSerialize: (message) => toBuffer(responseType.encode(message).finish()),
    responseDeserialize: (bytes) => responseType.decode(bytes),
  };
}
