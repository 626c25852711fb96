import { generateKeyPairSync } from 'node:crypto';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import {
  SupervisedProcess,
  freePortBase,
  probeHttp,
  startFlowable,
  startStack,
} from '@countersign/local-stack';
import { packageRoot } from '@countersign/runtime';
import { TestIssuer, createTestDatabase } from '@countersign/testing';
import { RestEngine } from './driving/rest-engine.js';

type Stop = () => Promise<unknown>;

/** Engines on one PostgreSQL server, each with a database of its own. They run no job until a client says so. */
export class Workbench {
  private constructor(
    private readonly server: string,
    private readonly folder: string,
    private readonly stops: Stop[],
  ) {}

  static async use<T>(work: (bench: Workbench) => Promise<T>): Promise<T> {
    const folder = await mkdtemp(join(tmpdir(), 'countersign-conformance-'));
    const stops: Stop[] = [() => rm(folder, { recursive: true })];
    try {
      let server = process.env.COUNTERSIGN_TEST_POSTGRES_URL;
      if (!server) {
        const stack = await startStack({ parts: ['postgres'], onProgress: console.error });
        stops.unshift(() => stack.stop());
        server = stack.urls.postgres;
      }
      return await work(new Workbench(server, folder, stops));
    } finally {
      for (const stop of stops) await stop();
    }
  }

  /** The built task service. Each of `stubs` is registered as a handler that does nothing. */
  async countersign(stubs: string[] = []): Promise<RestEngine> {
    const issuer = await TestIssuer.start();
    this.stops.unshift(() => issuer.close());
    const port = await freePortBase();
    const url = `http://127.0.0.1:${port}`;
    const [{ privateKey }, { publicKey }] = [generateKeyPairSync('ed25519'), generateKeyPairSync('ed25519')];
    const settings = {
      ...issuer.settings,
      DATABASE_URL: await this.database(),
      HTTP_PORT: port,
      GRPC_PORT: port + 1,
      JOBS_AT_ONCE: 0,
      HANDLERS_MODULE: await this.file(
        'stubs.mjs',
        `export default Object.fromEntries(${JSON.stringify(stubs)}.map((name) => [name, () => null]));`,
      ),
      LOG_LEVEL: 'warn',
      CONSOLE_CLIENT_ID: 'console',
      OIDC_CLIENT_ID: 'tasks-service',
      OIDC_CLIENT_SECRET: 'unused',
      // No model here talks to a saga, so the service stands in as its own peer.
      PAYMENTS_URL: url,
      SEAM_PEER: `127.0.0.1:${port + 1}`,
      SEAM_SIGNING_KEY_FILE: await this.file('key.pem', privateKey.export({ type: 'pkcs8', format: 'pem' })),
      AUDIT_KEYS_FILE: await this.file('audit.pem', privateKey.export({ type: 'pkcs8', format: 'pem' })),
      SEAM_PEER_KEYS_FILE: await this.file('peers.pem', publicKey.export({ type: 'spki', format: 'pem' })),
    };
    const env = Object.entries(settings).map(
      ([name, value]) => [`COUNTERSIGN_${name}`, String(value)] as const,
    );
    const service = new SupervisedProcess(
      'The task service',
      {
        command: process.execPath,
        args: [join(packageRoot(), 'dist', 'tasks.js')],
        options: { env: Object.fromEntries(env) },
        stopSignal: 'SIGTERM',
        probe: () => probeHttp(`${url}/health/live`),
      },
      join(this.folder, 'tasks.log'),
      { onProgress: console.error },
    );
    this.stops.unshift(() => service.stop());
    await service.start();
    return new RestEngine(url, async ({ name, roles }) => ({
      authorization: `Bearer ${await issuer.token(name, { roles })}`,
    }));
  }

  async flowable(): Promise<RestEngine> {
    const flowable = await startFlowable({
      databaseUrl: await this.database(),
      logFile: join(this.folder, 'flowable.log'),
      runsJobs: false,
      onProgress: console.error,
    });
    this.stops.unshift(() => flowable.stop());
    return new RestEngine(flowable.url, ({ name }) => Promise.resolve({ 'x-user': name }));
  }

  private async database(): Promise<string> {
    const database = await createTestDatabase(this.server);
    this.stops.unshift(() => database.drop());
    return database.url;
  }

  private async file(name: string, content: string | Buffer): Promise<string> {
    await writeFile(join(this.folder, name), content, { mode: 0o600 });
    return join(this.folder, name);
  }
}
