import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { connect, createSecureServer, type OutgoingHttpHeaders, type ServerHttp2Stream } from 'node:http2';
import type { AddressInfo } from 'node:net';

export interface Gateway {
  address: string;
  /** For each kind of caller seen: whether it showed a trusted certificate, and its Authorization header. */
  callers: Set<string>;
  close(): void;
}

/** Stands where Temporal Cloud's front would: it ends TLS, and passes each call on to a plain server. */
export async function serveGateway(temporal: string, files: { key: string; cert: string }): Promise<Gateway> {
  const [key, cert] = [readFileSync(files.key), readFileSync(files.cert)];
  const behind = connect(`http://${temporal}`).on('error', () => undefined);
  const callers = new Set<string>();
  const server = createSecureServer({ key, cert, ca: cert, requestCert: true, rejectUnauthorized: false });

  server.on('stream', (stream: ServerHttp2Stream, { authorization, ...headers }) => {
    const { authorized } = stream.session?.socket as { authorized?: boolean };
    callers.add(`${authorized ? 'certificate' : 'no certificate'}, ${authorization ?? 'no key'}`);
    const call = stream.pipe(behind.request({ ...headers, ':scheme': 'http' }));
    let trailers: OutgoingHttpHeaders = {};
    call.on('trailers', (sent: OutgoingHttpHeaders) => (trailers = sent));
    call.on('response', (answer) => {
      if (stream.closed) return;
      const endStream = 'grpc-status' in answer;
      stream.respond(answer, { endStream, waitForTrailers: !endStream });
      if (!endStream) call.pipe(stream.on('wantTrailers', () => stream.sendTrailers(trailers)));
    });
    call.on('error', () => stream.destroy());
    stream.on('error', () => undefined).on('close', () => call.destroy());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    address: `localhost:${(server.address() as AddressInfo).port}`,
    callers,
    close() {
      server.close();
      behind.destroy();
    },
  };
}
