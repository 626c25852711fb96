import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { domain, positionKeeping } from '@countersign/contracts';
import { euros, newId, runCli } from '@countersign/harness';
import { connect } from '@countersign/rpc';
import { packageRoot } from '@countersign/runtime';
import { TestIssuer, createTestDatabase, eventually } from '@countersign/testing';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';

const TIMEOUT_MS = 120_000;
const closers = [];
let issuer, database, wire, one, two, wired;

/** Between the adapter and the plain core. `faults[operation]` stands in for the next such call. */
async function startWire(coreUrl) {
  const faults = {};
  const server = createServer(async (request, response) => {
    const [operation, body] = [request.url.slice(1), await text(request)];
    const { [operation]: fault = (call) => call() } = faults;
    faults[operation] = undefined;
    const answer = await fault(() => fetch(`${coreUrl}/${operation}`, { method: 'POST', body }));
    if (answer) response.writeHead(answer.status).end(await answer.text());
    else response.destroy();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  closers.push(() => server.close().closeAllConnections());
  return { faults, url: `http://127.0.0.1:${server.address().port}` };
}

async function startAdapter({ url }) {
  const settings = { DATABASE_URL: database.url, OIDC_ISSUER: issuer.url, CORE_URL: url, PORT: '0' };
  const child = spawn(process.execPath, ['examples/own-core/adapter.mjs'], {
    cwd: packageRoot(),
    env: { ...process.env, ...settings, CORE_TIMEOUT_MS: '60000' },
  });
  let printed = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (printed += chunk));
  const ended = once(child, 'exit');
  const kill = () => child.kill('SIGKILL') && ended;
  closers.push(kill);
  const address = await eventually(() => {
    expect(printed).toMatch(/^Serving .*\d\n/);
    return /127\S+/.exec(printed)[0];
  }, 60_000);
  const tokens = { token: () => issuer.token('payments-service') };
  const client = connect(positionKeeping.PositionKeepingServiceDefinition, {
    address,
    tokens,
    deadlineMs: 60_000,
  });
  closers.push(() => client.close());
  return { address, client, kill };
}

beforeAll(async () => {
  [issuer, database] = await Promise.all([TestIssuer.start(), createTestDatabase()]);
  closers.push(() => Promise.all([issuer.close(), database.drop()]));
  const { startPlainCore } = await import(`${packageRoot()}/examples/own-core/plain-core.mjs`);
  const core = await startPlainCore();
  closers.push(core.close);
  wire = await startWire(core.url);
  [one, two, wired] = await Promise.all([core, core, wire].map(startAdapter));
}, TIMEOUT_MS);
afterAll(async () => {
  for (const close of closers.reverse()) await close();
});

describe('contract-test', () => {
  const contractTest = async (args, user = 'payments-service') =>
    runCli(['contract-test', '--address', one.address, '--hold-seconds', '0', ...args], {
      COUNTERSIGN_DOMAIN_TOKEN: await issuer.token(user),
    });

  test.each([
    ['position-keeping', ['account.freeze', 'account.close', 'account.terms']],
    ['general-ledger', ['statements', 'totals']],
  ])(
    'passes the example as %s, on two nodes',
    async (name, optional) => {
      const { code, stdout } = await contractTest([name, '--second-address', two.address, '--json']);
      const others = JSON.parse(stdout).results.filter(({ outcome }) => outcome !== 'kept');
      expect(others).toMatchObject(optional.map((id) => ({ id, outcome: 'skipped' })));
      expect(code).toBe(0);
    },
    TIMEOUT_MS,
  );

  test(
    'exits 1 and names the promise, when the core loses a reversal',
    async () => {
      wire.faults.reverse = () => Response.json({ id: 0 });
      const { code, stdout } = await contractTest([
        'general-ledger',
        '--address',
        wired.address,
        '--only',
        'post.undo',
      ]);
      expect(stdout).toMatch(/BROKEN +post\.undo .*\n +Expected the number of times that it stands to be 0/);
      expect(code).toBe(1);
    },
    TIMEOUT_MS,
  );

  test('exits 2 when it can check nothing', async () => {
    const [refused, lacking] = await Promise.all([
      contractTest(['general-ledger'], 'client'),
      contractTest(['risk']),
    ]);
    expect(refused).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining('DOMAIN_TOKEN') });
    expect(lacking).toMatchObject({
      code: 2,
      stdout: '',
      stderr: expect.stringContaining('Nothing was checked'),
    });
  });
});

describe('the example adapter', () => {
  async function newReservation() {
    const [correlationId, id] = [newId(), newId()];
    const accounts = [{ id, name: 'Holder', currency: 'EUR', debitableBy: [], overdraftLimit: euros('100') }];
    await one.client.initiateFinancialPositionLog({ accounts });
    const item = {
      correlationId,
      debtorAccount: id,
      amount: euros('5'),
      initiator: '',
      creditAccount: '',
      retryTailMs: 0,
    };
    return {
      reserve: async ({ client }) =>
        (await client.initiateReservation({ reservations: [item] })).outcomes[0].refusal,
      release: ({ client }) => client.controlReservation({ correlationIds: [correlationId] }),
      held: async () =>
        (await one.client.retrieveFinancialPositionLog({ accountIds: [id] })).accounts[0].reserved.value,
    };
  }

  test('F1, F2: releases a hold that reaches the core only after its call has failed', async () => {
    const { reserve, release, held } = await newReservation();
    let late;
    wire.faults.hold = (call) => void (late = call);
    await expect(reserve(wired)).rejects.toThrow('did not answer');
    await expect(release(one)).rejects.toThrow('may yet reach the core');
    await late();
    expect(await held()).toBe('5.00');
    await release(one);
    expect([await reserve(one), await held()]).toMatchObject([{ cause: domain.RefusalCause.UNDONE }, '0.00']);
  });

  test('holds once, though it is killed between the hold and its record', async () => {
    const { reserve, held } = await newReservation();
    wire.faults.hold = (call) =>
      call()
        .then(wired.kill)
        .then(() => undefined);
    await expect(reserve(wired)).rejects.toThrow();
    expect([await reserve(one), await held()]).toEqual([undefined, '5.00']);
  });
});
