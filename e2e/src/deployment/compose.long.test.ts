import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, readFile } from 'node:fs/promises';
import { delimiter, dirname, join } from 'node:path';
import { parseEnv, promisify } from 'node:util';
import { Bank, LISTED, PAID } from '@countersign/harness';
import {
  NODE_FLAGS,
  TASKS_NODE_FLAGS,
  findPostgres,
  findTemporal,
  portsFrom,
  freePortBase,
  startStack,
} from '@countersign/local-stack';
import { packageRoot } from '@countersign/runtime';
import { createTestCertificate, eventually } from '@countersign/testing';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { parse } from 'yaml';
import { RIG_START_MS } from '../rig/rig.js';
import { KAFKA_BROKERS, transportSettings } from '../rig/transports.js';
import { layOutImage } from './image.js';
import { serveGateway } from './temporal-gateway.js';

const execute = promisify(execFile);
const read = (name) => readFile(join(packageRoot(), name), 'utf8');
const running = new Map();
let stack, bank, image, services, ports, PATH;

/** The compose file, with its .env filled in, and with this machine's addresses for those in its network. */
async function composeServices() {
  const values = {
    ...parseEnv(await read('.env.example')),
    PAYMENTS_DATABASE_PASSWORD: 'first',
    TASKS_DATABASE_PASSWORD: 'second',
    TEMPORAL_DATABASE_PASSWORD: 'third',
    OIDC_ISSUER: stack.urls.signIn,
    PAYMENTS_CLIENT_SECRET: stack.secrets.clientSecret('payments-service'),
    TASKS_CLIENT_SECRET: stack.secrets.clientSecret('tasks-service'),
  };
  const places = {
    'postgres:5432': new URL(stack.urls.postgres).host,
    'temporal:7233': stack.urls.temporal,
    'kafka:9092': KAFKA_BROKERS,
    'payments:9090': stack.urls.paymentsGrpc,
    'tasks:9090': stack.urls.tasksGrpc,
    '/keys': join(stack.folder, 'keys'),
    '/infra/': join(packageRoot(), 'infra/temporal/'),
  };
  const text = (await read('docker-compose.yml'))
    .replace(/\$\{(\w+):-\}/g, (_, name) => values[name] ?? expect(Object.keys(values)).toContain(name))
    .replace(new RegExp(Object.keys(places).join('|'), 'g'), (place) => places[place]);
  return parse(text, { merge: true }).services;
}

function inImage(name, [program, ...args], more = {}) {
  const own = {
    COUNTERSIGN_HOST: '127.0.0.1',
    COUNTERSIGN_HTTP_PORT: ports[name],
    COUNTERSIGN_GRPC_PORT: ports[`${name}Grpc`],
  };
  return [
    program,
    args,
    { cwd: image.folder, env: { PATH, ...image.env, ...services[name].environment, ...own, ...more } },
  ];
}

const KAFKA_PREFIX = transportSettings('kafka').KAFKA_PREFIX;
const commandOf = (name) => [...image.entrypoint, ...services[name].command];

async function start(name, more) {
  await stop(name);
  const child = spawn(...inImage(name, commandOf(name), { COUNTERSIGN_KAFKA_PREFIX: KAFKA_PREFIX, ...more }));
  running.set(name, child);
  let log = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (log += text));
  await eventually(async () => child.exitCode !== null || expect(log).toContain(`${name} started`), 90_000);
  expect([child.exitCode, log]).toEqual([null, expect.anything()]);
  await eventually(() => execute(...inImage(name, image.healthcheck)));
}

async function stop(name) {
  const child = running.get(name);
  if (child?.kill('SIGTERM')) await once(child, 'exit');
}

test('the image and the compose file give Node.js the flags that "up" does', async () => {
  const { tasks } = parse(await read('docker-compose.yml')).services;
  const [, entrypoint] = /^ENTRYPOINT (.*)$/m.exec(await read('Dockerfile'));
  expect(JSON.parse(entrypoint)).toEqual(['node', ...NODE_FLAGS]);
  expect(tasks.command).toEqual([...TASKS_NODE_FLAGS, 'dist/tasks.js']);
});

(KAFKA_BROKERS ? describe : describe.skip)("the image's commands, in the compose file's environment", () => {
  beforeAll(async () => {
    const portBase = await freePortBase();
    ports = portsFrom(portBase);
    stack = await startStack({ portBase, parts: ['postgres', 'temporal', 'signIn'] });
    bank = new Bank(stack);
    PATH = [
      dirname(process.execPath),
      dirname(await findTemporal({})),
      await findPostgres(undefined, {}),
      process.env.PATH,
    ].join(delimiter);
    await mkdir(join(stack.folder, 'image'));
    [image, services] = await Promise.all([layOutImage(join(stack.folder, 'image')), composeServices()]);

    const sql = join(packageRoot(), 'infra/postgres/create-databases.sql');
    await execute('psql', ['-v', 'ON_ERROR_STOP=1', '-f', sql, stack.urls.postgres], {
      env: { PATH, ...services.postgres.environment },
    });
    // Each runs at every "docker compose up".
    for (let time = 0; time < 2; time++) {
      const {
        entrypoint: [shell, ...script],
        environment,
      } = services['temporal-namespace'];
      await Promise.all([
        execute(shell, script, { env: { PATH, HOME: stack.folder, ...environment } }),
        execute(...inImage('keys', commandOf('keys'))),
      ]);
    }
    await Promise.all([start('payments'), start('tasks')]);
  }, RIG_START_MS);

  afterAll(async () => {
    await Promise.all([...running.keys()].map(stop));
    await stack?.stop();
  });

  test('hold payments until the required lists are loaded, then review and settle one, and serve the console', async () => {
    const order = await bank.order('hit');
    expect(await bank.as('client').pay(order)).toMatchObject({ status: 'processing' });
    for (const source of ['ofac-sdn', 'un'])
      await bank.as('operator').replaceWatchlist(source, [{ id: '1', name: LISTED }]);
    await bank.decide(order, 'approve', 'officer-1', 'officer-2');
    await bank.ended(order);
    expect([await bank.money(order), await bank.breaks()]).toEqual([PAID, []]);
    expect(await (await fetch(stack.urls.console)).text()).toContain('<title>Countersign');
  });

  test('refuse to start without an issuer', async () => {
    for (const name of ['payments', 'tasks']) {
      await expect(
        execute(...inImage(name, commandOf(name), { COUNTERSIGN_OIDC_ISSUER: '' })),
      ).rejects.toMatchObject({
        code: 1,
        stdout: expect.stringContaining('COUNTERSIGN_OIDC_ISSUER: is required'),
      });
    }
  });

  test('reach Temporal by TLS, with a certificate and an API key, and only if they trust the server', async () => {
    const files = createTestCertificate(stack.folder, 'tls');
    const gateway = await serveGateway(stack.urls.temporal, files);
    try {
      const withKey = {
        COUNTERSIGN_TEMPORAL_ADDRESS: gateway.address,
        COUNTERSIGN_TEMPORAL_API_KEY: 'open-sesame',
      };
      await expect(execute(...inImage('payments', commandOf('payments'), withKey))).rejects.toMatchObject({
        stdout: expect.stringMatching(/InvalidCertificate/),
      });
      await start('payments', {
        ...withKey,
        COUNTERSIGN_TEMPORAL_TLS_CA_FILE: files.cert,
        COUNTERSIGN_TEMPORAL_TLS_CERT_FILE: files.cert,
        COUNTERSIGN_TEMPORAL_TLS_KEY_FILE: files.key,
      });
      const order = await bank.order();
      await bank.as('client').pay(order);
      expect(await bank.ended(order)).toMatchObject({ status: 'settled' });
      expect([...gateway.callers]).toEqual(['certificate, Bearer open-sesame']);
      await stop('payments');
    } finally {
      gateway.close();
    }
  });
});
