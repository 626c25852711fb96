// A plugin for `buf generate` that keeps the compiler's own description of the protos, for gRPC reflection.
// The descriptions that @grpc/proto-loader rebuilds at run time lack their imports, and grpcurl refuses them.
import { buffer } from 'node:stream/consumers';
import { create, fromBinary, toBinary } from '@bufbuild/protobuf';
import * as wkt from '@bufbuild/protobuf/wkt';

const request = fromBinary(wkt.CodeGeneratorRequestSchema, await buffer(process.stdin));
const descriptors = request.protoFile.map((file) =>
  Buffer.from(toBinary(wkt.FileDescriptorProtoSchema, { ...file, sourceCodeInfo: undefined })).toString(
    'base64',
  ),
);
const response = create(wkt.CodeGeneratorResponseSchema, {
  supportedFeatures: BigInt(wkt.CodeGeneratorResponse_Feature.PROTO3_OPTIONAL),
  file: [
    {
      name: `${request.fileToGenerate[0].split('/')[0]}/descriptors.ts`,
      content: `export const descriptors: readonly string[] = ${JSON.stringify(descriptors, null, 2)};\n`,
    },
  ],
});
process.stdout.write(toBinary(wkt.CodeGeneratorResponseSchema, response));
