import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { TokenVerifier } from '@countersign/auth';
import { seam } from '@countersign/contracts';
import { RpcServer, connect } from '@countersign/rpc';
import { Keyring, type SeamMessage } from '@countersign/seam';
import { TestIssuer, createTestDatabase } from '@countersign/testing';
import pg from 'pg';
import { settingsSchema } from '../settings.js';
import { startTaskService } from '../start.js';

/** The task service on loopback, with a stand-in for the saga's side that keeps what it is sent. */
export async function startTestService(moreSettings: object = {}) {
  const [database, issuer] = await Promise.all([createTestDatabase(), TestIssuer.start()]);
  const folder = await mkdtemp(join(tmpdir(), 'countersign-tasks-'));
  const stops: (() => unknown)[] = [
    () => issuer.close(),
    () => database.drop(),
    () => rm(folder, { recursive: true }),
  ];

  /** Each is stopped, whichever of the others fail. */
  async function close(): Promise<void> {
    const stop = stops.shift();
    if (stop) await Promise.resolve().then(stop).finally(close);
  }
  const [ours, theirs] = [generateKeyPairSync('ed25519'), generateKeyPairSync('ed25519')];
  const sagaKeys = new Keyring(theirs.privateKey, [ours.publicKey]);
  await writeFile(join(folder, '.key'), ours.privateKey.export({ type: 'pkcs8', format: 'pem' }));
  await writeFile(join(folder, '.peers'), theirs.publicKey.export({ type: 'spki', format: 'pem' }));
  await writeFile(join(folder, 'index.html'), '<title>Console</title>');

  const received: seam.Envelope[] = [];
  const deliver = ({ envelopes }: seam.DeliverRequest) => {
    for (const signed of envelopes.map((record) => seam.SignedEnvelope.decode(record))) {
      sagaKeys.verify(signed);
      received.push(seam.Envelope.decode(signed.envelope));
    }
    return Promise.resolve({});
  };
  const peer = new RpcServer(new TokenVerifier(issuer.settings)).serve(
    seam.SeamServiceDefinition,
    { deliver },
    ['seam'],
  );
  stops.unshift(() => peer.close());

  const settings = settingsSchema.parse({
    ...issuer.settings,
    DATABASE_URL: database.url,
    HTTP_PORT: '0',
    GRPC_PORT: '0',
    OIDC_CLIENT_ID: 'tasks-service',
    OIDC_CLIENT_SECRET: 'secret',
    SEAM_PEER: `127.0.0.1:${await peer.listen('127.0.0.1', 0)}`,
    SEAM_SIGNING_KEY_FILE: join(folder, '.key'),
    SEAM_PEER_KEYS_FILE: join(folder, '.peers'),
    AUDIT_KEYS_FILE: join(folder, '.key'),
    CONSOLE_CLIENT_ID: 'console',
    PAYMENTS_URL: 'https://payments.example/api',
    ...moreSettings,
  });
  const { url, grpcPort } = await startTaskService(settings, (stop) => stops.unshift(stop), folder).catch(
    async (error: unknown) => {
      await close();
      throw error;
    },
  );
  const tokens = { token: () => issuer.token('payments-service') };
  const engine = connect(seam.SeamServiceDefinition, {
    address: `127.0.0.1:${grpcPort}`,
    tokens,
    deadlineMs: 20_000,
  });
  stops.unshift(() => engine.close());

  return {
    url,
    issuer,
    received,

    /** `route` is a method and a path under `/process-api`, such as `GET runtime/tasks`. */
    async call(user: string, route: string, body?: unknown): Promise<{ status: number; body: unknown }> {
      const [method, path = ''] = route.split(' ');
      const json = body !== undefined && !(body instanceof FormData);
      const response = await fetch(new URL(path, `${url}/process-api/`), {
        method,
        headers: {
          authorization: `Bearer ${await issuer.token(user)}`,
          ...(json && { 'content-type': 'application/json' }),
        },
        body: json ? JSON.stringify(body) : body,
      });
      const isJson = response.headers.get('content-type')?.includes('json');
      return { status: response.status, body: await (isJson ? response.json() : response.text()) };
    },

    async query(text: string, values: unknown[]): Promise<unknown[]> {
      const client = new pg.Client(database.url);
      await client.connect();
      return (await client.query(text, values).finally(() => client.end())).rows as unknown[];
    },

    async fromSaga(message: SeamMessage): Promise<void> {
      const envelope = {
        ...message,
        messageId: randomUUID(),
        schemaVersion: 1,
        traceparent: '',
        tracestate: '',
      };
      await engine.deliver({ envelopes: [sagaKeys.seal(seam.Envelope.encode(envelope).finish())] });
    },

    close,
  };
}
