import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import {
  ACCESS,
  ANNOUNCE_ROUTES,
  ServiceProcess,
  routesOf,
  rpcsOf,
  signTokens,
  type Tokens,
} from '@countersign/harness';
import { startStack } from '@countersign/local-stack';
import * as grpc from '@grpc/grpc-js';
import pg from 'pg';
import { commandTrial } from '../commands.js';
import type { Fresh } from '../fresh.js';
import type { Store } from '../store.js';
import { timeAll, type Timing } from '../timing.js';
import type { Up } from '../up.js';
import { DOMAINS, type Domains } from './domains.js';
import { PAYMENTS } from './payments.js';
import { TASKS } from './tasks.js';
import { succeed, trialsOfAccess, trialsOfRows, type Service } from './trials.js';

const ROUNDS = { least: 2, most: 7, enoughMs: 200 };
const ONCE = { least: 1, most: 1, enoughMs: 0 };

/** Each route and RPC that the running payment and task services say they have. */
export async function timeServices(fresh: Fresh): Promise<[string, Timing][]> {
  const { stack, tokens, things } = fresh;
  const timings: [string, Timing][] = [];
  for (const [side, rows] of [
    ['tasks', TASKS],
    ['payments', PAYMENTS],
  ] as const) {
    const log = await readFile(join(stack.folder, 'logs', `${side}.log`), 'utf8');
    using service = await reach(
      { log, url: stack.urls[side], grpcAddress: stack.urls[`${side}Grpc`] },
      tokens,
    );
    const own = trialsOfRows(service, rows, fresh);
    const trials = [...trialsOfAccess(service, ACCESS[side], own, things), ...own];
    timings.push([`${side} API`, await timeAll([...service.operations.keys()], trials, ROUNDS)]);
  }
  return timings;
}

/** The domains as a service of their own, while `up` is stopped. They work on a copy, since no saga accounts for these calls. So does `contract-test`. */
export async function timeDomains(
  { folder, portBase }: Up,
  store: Store,
): Promise<Record<'calls' | 'contractTest', Timing>> {
  await using stopping = new AsyncDisposableStack();
  const stack = stopping.adopt(await startStack({ folder, portBase, parts: ['postgres', 'signIn'] }), (one) =>
    one.stop(),
  );
  const databaseUrl = (name: string) => new URL(name, stack.urls.postgres).href;
  const admin = stopping.adopt(new pg.Client(databaseUrl('postgres')), (client) => client.end());
  await admin.connect();
  await admin.query('CREATE DATABASE copy TEMPLATE countersign STRATEGY FILE_COPY');
  stopping.defer(async () => {
    await admin.query('DROP DATABASE copy WITH (FORCE)');
  });

  const env = {
    ...stack.environment('payments'),
    COUNTERSIGN_DATABASE_URL: databaseUrl('copy'),
    NODE_OPTIONS: ANNOUNCE_ROUTES,
  };
  const node = stopping.adopt(new ServiceProcess('domains', env), async (one) => {
    await one.stop();
  });
  const service = stopping.use(await reach(await node.start(), await signTokens(stack)));
  const call = (async (name, body) =>
    JSON.parse(await succeed(service, name, 'domains', { body })) as unknown) as Domains['call'];
  const own = trialsOfRows(service, DOMAINS, { store, call });
  const trials = [...trialsOfAccess(service, ACCESS.domains, own, []), ...own];
  const checking = ['general-ledger', '--address', node.grpcAddress, '--data', folder];
  return {
    calls: await timeAll([...service.operations.keys()], trials, ROUNDS),
    contractTest: await timeAll([], [commandTrial({ operation: 'contract-test' }, () => checking)], ONCE),
  };
}

async function reach(
  node: Pick<ServiceProcess, 'log' | 'url' | 'grpcAddress'>,
  tokens: Tokens,
): Promise<Service & Disposable> {
  const client = new grpc.Client(node.grpcAddress, grpc.credentials.createInsecure());
  const operations = new Map([...routesOf(node), ...(await rpcsOf(client, tokens.of.stranger))]);
  return { operations, tokens, [Symbol.dispose]: () => client.close() };
}
