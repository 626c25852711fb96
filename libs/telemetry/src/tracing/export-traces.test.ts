import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import * as grpc from '@grpc/grpc-js';
import { afterEach, expect, test } from '@jest/globals';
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

afterEach(() => delete process.env.OTEL_EXPORTER_OTLP_ENDPOINT);

test.each([
  ['http/protobuf', overHttp, '/v1/traces application/x-protobuf'],
  ['http/json', overHttp, '/v1/traces application/json'],
  ['grpc', overGrpc, 'gRPC'],
])(
  "by %s, the last spans go out at the stop, with a failure's code and not its text",
  async (protocol, serve, sentAs) => {
    const arrived = Promise.withResolvers();
    const collector = await serve(arrived.resolve);
    process.env.OTEL_EXPORTER_OTLP_ENDPOINT = `http://127.0.0.1:${collector.port}`;
    const stop = await exportTraces('payments', protocol);
    const failure = Object.assign(new RangeError('Zyxwvut'), { code: 'E42' });
    await expect(traced('a step', {}, () => Promise.reject(failure))).rejects.toBe(failure);
    await stop();
    const received = await arrived.promise;
    collector.close();

    for (const part of [sentAs, 'countersign-payments', 'a step', 'RangeError E42'])
      expect(received).toContain(part);
    expect(received).not.toContain('Zyxwvut');
    expect(await traced('after the stop', {}, async () => currentTrace())).toBeUndefined();
  },
);
