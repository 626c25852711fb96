import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { readFile, readdir, stat, writeFile } from 'node:fs/promises';
import { connect } from 'node:net';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { sketch } from '@countersign/bpmn';
import { runCli, spawnCli } from '@countersign/harness';
import { DEMO_ACCOUNTS, HELD_PAYMENT, WATCHLISTED_CREDITOR, freePortBase } from '@countersign/local-stack';
import { packageRoot } from '@countersign/runtime';
import { eventually } from '@countersign/testing';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { decodeJwt } from 'jose';
import pg from 'pg';
import { STACK_START_MS, TestStack } from '../testing/test-stack.js';

const { bakery, mill, loanFunding } = DEMO_ACCOUNTS;
let stack;

beforeAll(async () => {
  stack = await TestStack.start();
}, STACK_START_MS);

afterAll(() => stack?.remove());

async function json(...args) {
  const { code, stdout } = await stack.cli(...args, '--json');
  return { code, ...JSON.parse(stdout) };
}

async function query(sql, url = stack.urls.postgres) {
  const client = new pg.Client(url);
  await client.connect();
  return (await client.query(sql).finally(() => client.end())).rows;
}

describe('up', () => {
  test('loads funded accounts and an open case', async () => {
    const account = await stack.client('operator').getAccount(loanFunding.id);
    expect(account.available.value).toBe(loanFunding.funds);
    const inbox = await stack.client('officer-1').listTasks({ candidateOrAssigned: 'officer-1' });
    expect(inbox.data.map((task) => task.processInstanceBusinessKey)).toContain(HELD_PAYMENT);
  });

  test('prints a curl command that works', async () => {
    const [curl] = /curl [^]*?}'/.exec(stack.output.stdout);
    // Real npx would first rebuild the checkout, under the other tests' feet.
    const npx = `npx() { shift; "${process.execPath}" "${packageRoot()}/dist/cli.js" "$@"; }`;
    const { stdout } = await promisify(execFile)('/bin/sh', ['-c', `${npx}\n${curl}`]);
    const { correlationId } = JSON.parse(stdout);
    await eventually(async () =>
      expect((await stack.client('client').getPayment(correlationId)).status).toBe('settled'),
    );
  });

  test('refuses a folder whose stack is up, and leaves that stack alone', async () => {
    const second = await stack.cli('up', '--port-base', String(await freePortBase()));
    expect(second).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(`as process ${stack.access.pid}`),
    });
    expect((await stack.cli('status')).code).toBe(0);
  });

  test('keeps its secrets out of its logs, and both from other users, with all its data', async () => {
    const secretFiles = await readdir(join(stack.folder, 'secrets'));
    const secrets = await Promise.all(
      secretFiles.map(async (name) => (await readFile(join(stack.folder, 'secrets', name), 'utf8')).trim()),
    );
    expect(secrets.length).toBeGreaterThan(10);

    const open = [];
    for (const name of await readdir(stack.folder, { recursive: true })) {
      // The servers' passing files come and go.
      const file = await stat(join(stack.folder, name)).catch(() => undefined);
      if (!file || (file.mode & 0o077) === 0) continue;
      const content = file.isFile() ? await readFile(join(stack.folder, name)) : Buffer.of();
      const isInClosedFolder = name.includes('/') && !name.startsWith('logs/');
      if (!isInClosedFolder || secrets.some((secret) => content.includes(secret))) open.push(name);
    }
    expect(open).toEqual([]);

    for (const name of await readdir(join(stack.folder, 'logs'))) {
      const log = await readFile(join(stack.folder, 'logs', name), 'utf8');
      // A key would be logged with its line breaks escaped.
      const lines = secrets.flatMap((secret) => secret.split('\n')).filter((line) => line.length > 40);
      expect([name, lines.some((line) => log.includes(line))]).toEqual([name, false]);
    }
  });

  test('runs a PostgreSQL that is durable and wants its password', async () => {
    const settings = await query(
      "SELECT current_setting('fsync') AS fsync, current_setting('synchronous_commit') AS commit",
    );
    expect(settings).toEqual([{ fsync: 'on', commit: 'on' }]);
    const guessed = Object.assign(new URL(stack.urls.postgres), { password: 'guess' }).href;
    await expect(query('SELECT 1', guessed)).rejects.toThrow('password authentication failed');
  });

  // On Linux all of 127.0.0.0/8 is this machine, and only a listener on every address answers on 127.0.0.2.
  (process.platform === 'linux' ? test : test.skip)('listens on 127.0.0.1 alone', async () => {
    for (let port = stack.portBase; port < stack.portBase + 20; port++) {
      await expect(once(connect(port, '127.0.0.2'), 'connect')).rejects.toThrow('ECONNREFUSED');
    }
  });
});

describe('status', () => {
  test('gives addresses that answer and processes that run', async () => {
    const { code, urls, pids } = await json('status');
    expect(code).toBe(0);
    for (const name of ['payments', 'tasks', 'temporal', 'postgres'])
      expect(process.kill(pids[name], 0)).toBe(true);
    for (const page of [urls.console, urls.temporalWeb])
      expect(await (await fetch(page)).text()).toMatch(/<html/i);
    for (const service of [urls.payments, urls.tasks])
      expect((await fetch(`${service}/health/ready`)).status).toBe(200);
    expect(await query('SELECT 1 AS one', urls.postgres)).toEqual([{ one: 1 }]);
    expect([urls.paymentsGrpc, urls.temporal]).toEqual(
      Array(2).fill(expect.stringMatching(/^127\.0\.0\.1:\d+$/)),
    );
  });

  test('finds the stack by COUNTERSIGN_DATA, and shows a person no password', async () => {
    const { code, stdout } = await runCli(['status'], { COUNTERSIGN_DATA: stack.folder });
    expect(code).toBe(0);
    expect(stdout).toContain(stack.urls.console);
    expect(stdout).not.toContain(stack.access.secrets.postgresPassword);
  });
});

describe('token', () => {
  test("prints a token with the user's roles, and nothing else", async () => {
    const { stdout } = await stack.cli('token', 'supervisor');
    expect(decodeJwt(stdout.trim())).toMatchObject({
      sub: 'supervisor',
      roles: ['compliance', 'compliance-supervisors'],
    });
  });

  test.each(['nobody', 'constructor'])('lists the users when asked for %s', async (user) => {
    expect(await stack.cli('token', user)).toEqual({
      code: 1,
      stdout: '',
      stderr: expect.stringContaining('officer-1'),
    });
  });
});

describe('pay', () => {
  const toMill = ['pay', '--from', bakery.id, '--to', mill.id, '--name', mill.name];
  /** A loaded machine may answer `processing` first, and a repeat is safe. */
  const payUntil = (expected, ...args) =>
    eventually(async () => expect(await json(...args)).toMatchObject(expected));

  test('settles a payment once, however often it is repeated', async () => {
    const booked = async () =>
      BigInt((await stack.client('operator').getAccount(mill.id)).booked.value.replace('.', ''));
    const before = await booked();
    await payUntil({ code: 0, status: 'settled' }, ...toMill, '--amount', '7.05', '--id', 'once');
    expect(await json(...toMill, '--amount', '7.05', '--id', 'once')).toMatchObject({
      code: 0,
      replayed: true,
    });
    expect((await booked()) - before).toBe(705n);
  });

  test('fails, with the reason, when the payment is rejected', async () => {
    await payUntil(
      { code: 1, status: 'rejected', reason: 'AM04' },
      ...toMill,
      '--amount',
      '900000',
      '--id',
      'too-much',
    );
  });

  test('succeeds when the payment goes to review', async () => {
    const { creditorAccount, creditorName } = WATCHLISTED_CREDITOR;
    const args = [
      '--from',
      bakery.id,
      '--to',
      creditorAccount,
      '--name',
      creditorName,
      '--amount',
      '1',
      '--id',
      'hit',
    ];
    await payUntil({ code: 0, status: 'in_review' }, 'pay', ...args);
  });

  test.each([
    [['--amount', '1.005'], 'amount.value'],
    [['--amount', '1', '--currency', 'XYZ'], 'amount.currency'],
    [['--amount', '1', '--from', 'NO-SUCH'], '--from NO-SUCH'],
    [['--amount', '1', '--as', 'nobody'], 'no demo user'],
    [[], '--amount'],
  ])('refuses %j, naming %s', async (args, cause) => {
    const result = await stack.cli(...toMill, ...args);
    expect(result).toEqual({ code: 1, stdout: '', stderr: expect.stringContaining(cause) });
    expect(result.stderr).not.toContain('may have been taken');
  });
});

describe('import', () => {
  test("pays the manual's example once, and writes its pain.002", async () => {
    const [example, report] = [
      join(packageRoot(), 'examples/payments.csv'),
      join(stack.access.folder, 'report.xml'),
    ];
    const first = await json('import', example, '--report', report);
    expect(first).toMatchObject({ code: 0, status: 'completed', counts: { settled: 3 } });
    expect(await readFile(report, 'utf8')).toContain('<GrpSts>ACSC</GrpSts>');
    expect(await json('import', example)).toMatchObject({ code: 0, id: first.id, replayed: true });
    expect(await json('file', first.id)).toMatchObject({ code: 0, name: 'payments.csv' });
  });

  test('names the row of a rejected payment, and exits 1', async () => {
    const path = join(stack.access.folder, 'not-mine.csv');
    await writeFile(path, `from,to,name,amount,currency\n${mill.id},${bakery.id},Bakery,1.00,EUR\n`);
    expect(await stack.cli('import', path)).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/row 2 +AG01/),
    });
  });
});

test('statement prints one document in each format', async () => {
  const args = ['statement', loanFunding.id, '--from', '2020-01-01'];
  const [asJson, xml, csv] = await Promise.all([
    json(...args),
    stack.cli(...args),
    stack.cli(...args, '--format', 'csv'),
  ]);
  expect(asJson).toMatchObject({
    code: 0,
    closingBalance: { value: loanFunding.funds },
    items: [{ kind: 'deposit' }],
  });
  expect(xml.stdout).toMatch(/camt\.053\.001\.08[^]*<\/Document>\n$/);
  expect(csv.stdout).toContain(`closing balance,,${loanFunding.funds},`);
});

test('risk-rules takes back what it printed, edited', async () => {
  const shown = JSON.parse((await stack.cli('risk-rules', '--json')).stdout);
  shown.rules.push({ id: 'ceiling', kind: 'payment-limit', action: 'refuse', currency: 'ISK', amount: '5' });
  const file = join(stack.folder, 'rules.json');
  await writeFile(file, JSON.stringify(shown));
  expect(await json('risk-rules', 'set', file, '--comment', 'A trial')).toMatchObject({
    code: 0,
    version: 2,
    rules: shown.rules,
  });
  expect((await stack.cli('risk-rules', 'history')).stdout).toMatch(/2 .*operator +A trial\n +1 /);
});

test('watchlist import holds back a list that drops most of its names, which screen finds until that is approved', async () => {
  const file = join(stack.folder, 'own.csv');
  const load = async (...names) => {
    await writeFile(file, ['name', ...names].join('\n'));
    return (await stack.cli('watchlist', 'import', file)).code;
  };
  expect(await load('Ivo Quarnstrom', 'Odile Brevanche', 'Tamsin Yarrowby', 'Kasimir Plenthe')).toBe(0);
  expect(await load('Ivo Quarnstrom')).toBe(1);
  expect(await json('screen', 'Brevanche Odile')).toMatchObject({ hit: true, matches: [{ source: 'own' }] });
  expect((await stack.cli('watchlist', 'changes', 'own', '2')).stdout).toMatch(/removed +Odile Brevanche/);

  await stack.cli('watchlist', 'approve', 'own', '2', '--reason', 'Delisted');
  expect(await json('screen', 'Brevanche Odile')).toEqual({ code: 0, hit: false, matches: [] });
});

describe('deploy', () => {
  async function model(name, flow) {
    const file = join(stack.folder, name);
    const process = `<process id="errand" isExecutable="true"><startEvent id="start"/><userTask id="work" name="Work"/>
      <sequenceFlow id="flow" sourceRef="start" targetRef="${flow}"/></process>`;
    await writeFile(
      file,
      `<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" targetNamespace="test">${process}</definitions>`,
    );
    return file;
  }

  test('deploys a model that can then be started', async () => {
    expect(await json('deploy', await model('errand.bpmn', 'work'))).toMatchObject({
      code: 0,
      awaitingApproval: false,
    });
    expect(await stack.client('modeller').startProcess('errand')).toMatchObject({ ended: false });
  });

  test("prints the linter's warnings", async () => {
    const file = join(stack.folder, 'automatic.bpmn');
    await writeFile(
      file,
      sketch.diagram('automatic', '<serviceTask id="a" flowable:expression="${1}"/>', 'start -> a'),
    );
    expect(await stack.cli('deploy', file)).toMatchObject({
      code: 0,
      stderr: expect.stringMatching(/Warning: automatic\.bpmn.*belongs in a saga/),
    });
  });

  test('names the fault of a broken model', async () => {
    const result = await stack.cli('deploy', await model('broken.bpmn', 'nowhere'));
    expect(result).toMatchObject({ code: 1, stderr: expect.stringMatching(/broken\.bpmn[^]*nowhere/) });
  });

  test('names a file that it cannot read', async () => {
    expect(await stack.cli('deploy', 'absent.bpmn')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('absent.bpmn'),
    });
  });
});

describe('a deployed system', () => {
  const at = (more) => ({
    COUNTERSIGN_PAYMENTS_URL: stack.urls.payments,
    COUNTERSIGN_TASKS_URL: `${stack.urls.tasks}/`,
    ...more,
  });
  const credentials = (secret) =>
    at({
      COUNTERSIGN_OIDC_ISSUER: stack.urls.signIn,
      COUNTERSIGN_OIDC_CLIENT_ID: 'client',
      COUNTERSIGN_OIDC_CLIENT_SECRET: secret,
    });

  test('takes a payment by client credentials, and answers an auditor on both services by a token', async () => {
    const order = [
      '--from',
      bakery.id,
      '--to',
      mill.id,
      '--name',
      mill.name,
      '--amount',
      '1',
      '--id',
      'afar',
    ];
    const paid = await runCli(['pay', ...order], credentials(stack.access.secrets.clientSecret('client')));
    expect(paid).toMatchObject({ code: 0, stdout: expect.stringMatching(/^Payment afar .*\nWorkflow /) });

    const auditor = at({
      COUNTERSIGN_TOKEN: `${await stack.token('auditor')}\n`,
      COUNTERSIGN_TEMPORAL_WEB_URL: 'https://temporal.example',
      COUNTERSIGN_TEMPORAL_NAMESPACE: 'bank',
    });
    const explained = await runCli(['explain', 'afar'], auditor);
    expect(explained.stdout).toContain('https://temporal.example/namespaces/bank/workflows/');
    expect(await runCli(['audit', 'verify'], auditor)).toMatchObject({ code: 0 });
    // The command's default user, who may pause, plays no part.
    expect((await runCli(['pause', '--reason', 'None'], auditor)).stderr).toContain('roles: operators');
  });

  test.each([
    ['one address', [], () => at({ COUNTERSIGN_TASKS_URL: '' }), 'COUNTERSIGN_TASKS_URL: is required'],
    ['no credentials', [], () => at(), 'needs COUNTERSIGN_TOKEN'],
    ['a wrong secret', [], () => credentials('wrong'), 'the id or the secret is wrong'],
    ['a demo user', ['--as', 'client'], () => at(), '--as is for a local stack'],
    ['a data folder', ['--data', 'demo'], () => at(), '--data is for a local stack'],
  ])('is not called with %s', async (_, args, env, cause) => {
    expect(await runCli(['events', ...args], env())).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(cause),
    });
  });
});

test.each([[['statement', bakery.id]], [['events', '--after', '0']]])(
  '%j ends quietly when its reader has gone',
  async (args) => {
    const { child, ended } = spawnCli([...args, '--data', stack.folder]);
    child.stdout.destroy();
    expect(await ended).toMatchObject({ code: 141, stderr: '' });
  },
);

test('demo uses the stack that is up', async () => {
  const { code, payments } = await json('demo');
  expect(code).toBe(0);
  expect(payments).toMatchObject({
    settled: { status: 'settled' },
    unwound: { reason: 'AM14' },
    reviewed: { status: 'settled' },
  });
  const [review] = (await stack.client('auditor').listCases(payments.reviewed.correlationId)).data;
  expect(review.votes.map((vote) => vote.subject)).toEqual(['officer-1', 'officer-2']);
  const { data } = await stack.client('auditor').listTasks({ size: 100 });
  expect(data.map((task) => task.processDefinitionKey)).toEqual(
    expect.arrayContaining(['sanctions-review', 'risk-review', 'return-review', 'release-review', 'loan']),
  );
});

test('reconcile names an account whose position has been tampered with', async () => {
  const shift = (minor) =>
    query(`UPDATE position_keeping.account SET booked = booked + ${minor} WHERE id = '${mill.id}'`);
  await shift(1);
  const broken = await stack.cli('reconcile').finally(() => shift(-1));
  expect(broken).toMatchObject({ code: 1, stdout: expect.stringContaining(mill.id) });
  expect(await json('reconcile')).toMatchObject({ code: 0, whole: true, breaks: [] });
});
