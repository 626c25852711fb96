import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { createFileRegistry, fromBinary } from '@bufbuild/protobuf';
import { FileDescriptorProtoSchema } from '@bufbuild/protobuf/wkt';
import { TokenVerifier } from '@countersign/auth';
import { seam } from '@countersign/contracts';
import { TestIssuer, createTestCertificate } from '@countersign/testing';
import * as grpc from '@grpc/grpc-js';
import { loadSync } from '@grpc/proto-loader';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { protoPath } from 'grpc-health-check';
import { RpcServer, connect } from './index.js';

const folder = mkdtempSync(join(tmpdir(), 'countersign-tls-'));
const closers = [];
let issuer;

function identity(name) {
  const { key, cert } = createTestCertificate(folder, name);
  return { GRPC_TLS_KEY_FILE: key, GRPC_TLS_CERT_FILE: cert, GRPC_TLS_CA_FILE: cert };
}

async function serve(tls, deliver = async () => ({})) {
  const server = new RpcServer(new TokenVerifier(issuer.settings), tls).serve(
    seam.SeamServiceDefinition,
    { deliver },
    ['seam'],
  );
  closers.push(() => server.close());
  return `localhost:${await server.listen('127.0.0.1', 0)}`;
}

function deliver(address, tls, deadlineMs = 10_000) {
  const client = connect(seam.SeamServiceDefinition, {
    address,
    tls,
    deadlineMs,
    tokens: { token: () => issuer.token('tasks-service') },
  });
  return client.deliver({ envelopes: [] }).finally(() => client.close());
}

function genericClient(proto, path, address) {
  const Client = path
    .split('.')
    .reduce((parent, name) => parent[name], grpc.loadPackageDefinition(loadSync(proto)));
  const client = new Client(address, grpc.credentials.createInsecure());
  closers.unshift(() => client.close());
  return client;
}

beforeAll(async () => {
  issuer = await TestIssuer.start();
});
afterAll(async () => {
  for (const close of closers) await close();
  await issuer.close();
  rmSync(folder, { recursive: true });
});

test('TLS is checked by the caller, and mutual TLS by the server too', async () => {
  const [ours, theirs] = [identity('ours'), identity('theirs')];
  const trusting = { GRPC_TLS_CA_FILE: ours.GRPC_TLS_CA_FILE };
  const [oneWay, mutual] = [await serve(ours), await serve({ ...ours, GRPC_TLS_MUTUAL: true })];
  const attempts = [
    [oneWay, trusting],
    [mutual, ours],
    [oneWay, {}],
    [oneWay, theirs],
    [mutual, trusting],
    [mutual, { ...theirs, ...trusting }],
  ];
  const results = await Promise.allSettled(attempts.map(([address, tls]) => deliver(address, tls)));
  expect(results.map(({ reason }) => reason?.code)).toEqual([
    undefined,
    undefined,
    ...Array(4).fill(grpc.status.UNAVAILABLE),
  ]);
});

test('a call ends at its deadline', async () => {
  const never = Promise.withResolvers();
  await expect(deliver(await serve({}, () => never.promise), {}, 200)).rejects.toMatchObject({
    code: grpc.status.DEADLINE_EXCEEDED,
  });
  never.resolve({});
});

test("a defect's text does not reach the caller", async () => {
  const address = await serve({}, () => Promise.reject(new Error('a secret')));
  await expect(deliver(address, {})).rejects.toMatchObject({
    code: grpc.status.INTERNAL,
    details: expect.not.stringContaining('secret'),
  });
});

test('health needs no token, and reflection does', async () => {
  const address = await serve({});
  const health = genericClient(protoPath, 'grpc.health.v1.Health', address);
  expect(
    await promisify(health.check.bind(health))({ service: seam.SeamServiceDefinition.fullName }),
  ).toEqual({ status: 1 });

  const library = dirname(createRequire(import.meta.url).resolve('@grpc/reflection'));
  const reflection = genericClient(
    join(library, '../proto/grpc/reflection/v1/reflection.proto'),
    'grpc.reflection.v1.ServerReflection',
    address,
  );
  async function ask(question, metadata) {
    const call = reflection.serverReflectionInfo(grpc.Metadata.fromHttp2Headers(metadata));
    return (await once(call.end(question), 'data'))[0];
  }
  await expect(ask({ listServices: '*' }, {})).rejects.toMatchObject({ code: grpc.status.UNAUTHENTICATED });

  const signedIn = { authorization: `Bearer ${await issuer.token('client')}` };
  const listed = (await ask({ listServices: '*' }, signedIn)).listServicesResponse.service.map(
    ({ name }) => name,
  );
  expect(listed).toEqual([seam.SeamServiceDefinition.fullName, 'grpc.health.v1.Health']);
  // As strict as grpcurl: each type must be found through its file's imports.
  for (const symbol of [...listed, 'countersign.payments.v1.PaymentService']) {
    const { fileDescriptorResponse } = await ask({ fileContainingSymbol: symbol }, signedIn);
    const files = fileDescriptorResponse.fileDescriptorProto.map((bytes) =>
      fromBinary(FileDescriptorProtoSchema, Uint8Array.from(bytes)),
    );
    const load = (file) =>
      createFileRegistry(file, (path) => load(files.find(({ name }) => name === path)).getFile(path));
    const registry = load(files[0]);
    expect(registry.getService(symbol).methods).not.toEqual([]);
  }
});

test('a message may have 16 MiB', async () => {
  const tokens = { token: () => issuer.token('tasks-service') };
  const client = connect(seam.SeamServiceDefinition, {
    address: await serve({}),
    deadlineMs: 10_000,
    tokens,
  });
  closers.unshift(() => client.close());
  const send = (bytes) => client.deliver({ envelopes: [Buffer.alloc(bytes)] });
  await expect(send(2 ** 24 - 16)).resolves.toEqual({});
  await expect(send(2 ** 24)).rejects.toMatchObject({ code: grpc.status.RESOURCE_EXHAUSTED });
});
