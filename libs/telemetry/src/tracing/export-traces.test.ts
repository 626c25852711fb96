import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import * as grpc from '@grpc/grpc-js';
import { afterEach, expect, jest, test } from '@jest/globals';
import { exportTraces } from './export-traces.js';
import { currentTrace, traced } from './tracing.js';

async function overHttp(take) {
  const server = createServer(async (request, response) => {
    take(`${request.url} ${request.headers['content-type']} ${await text(request)}`);
    response.setHeader('connection', 'close').end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { port: server.address().port, close: () => server.close() };
}

async function overGrpc(take) {
  const [server, same] = [new grpc.Server(), (bytes) => bytes];
  const path = '/opentelemetry.proto.collector.trace.v1.TraceService/Export';
  const handle = ({ request }, answer) => (take(`gRPC ${request}`), answer(null, Buffer.alloc(0)));
  server.register(path, handle, same, same, 'unary');
  const port = await promisify(server.bindAsync.bind(server))(
    '127.0.0.1:0',
    grpc.ServerCredentials.createInsecure(),
  );
  return { port, close: () => server.forceShutdown() };
}

function exportTo({ port }, variables) {
  const endpoint = { OTEL_EXPORTER_OTLP_ENDPOINT: `http://127.0.0.1:${port}` };
  jest.replaceProperty(process, 'env', { ...process.env, ...endpoint, ...variables });
  return exportTraces('payments');
}

afterEach(() => jest.restoreAllMocks());

test.each([
  ['http/protobuf', overHttp, '/v1/traces application/x-protobuf'],
  ['http/json', overHttp, '/v1/traces application/json'],
  ['grpc', overGrpc, 'gRPC'],
])(
  "by %s, the last spans go out at the stop, with a failure's code and not its text",
  async (protocol, serve, sentAs) => {
    const arrived = Promise.withResolvers();
    const collector = await serve(arrived.resolve);
    const stop = exportTo(collector, {
      OTEL_EXPORTER_OTLP_PROTOCOL: protocol,
      OTEL_RESOURCE_ATTRIBUTES: 'site=north',
    });
    const failure = Object.assign(new RangeError('Zyxwvut'), { code: 'E42' });
    await expect(traced('a step', {}, () => Promise.reject(failure))).rejects.toBe(failure);
    await stop();
    const received = await arrived.promise;
    collector.close();

    for (const part of [sentAs, 'countersign-payments', 'north', 'a step', 'RangeError E42'])
      expect(received).toContain(part);
    expect(received).not.toContain('Zyxwvut');
    expect(await traced('after the stop', {}, async () => currentTrace())).toBeUndefined();
  },
);

test.each([
  ['parentbased_always_on', ['/v1/traces']],
  ['parentbased_always_off', []],
])('with the sampler %s it sends %j, and nothing of the machine', async (sampler, paths) => {
  const received = [];
  const collector = await overHttp((request) => received.push(request));
  const stop = exportTo(collector, { OTEL_TRACES_SAMPLER: sampler });
  await traced('a step', {}, async () => undefined);
  await stop();
  collector.close();

  expect(received.map((request) => request.split(' ')[0])).toEqual(paths);
  expect(received.join()).not.toMatch(/process\.command|host\.name/);
});
