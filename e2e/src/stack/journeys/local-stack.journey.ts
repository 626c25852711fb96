import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { readFile, readdir, stat } from 'node:fs/promises';
import { connect } from 'node:net';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { runCli } from '@countersign/harness';
import { DEMO_ACCOUNTS, HELD_PAYMENT, freePortBase } from '@countersign/local-stack';
import { packageRoot } from '@countersign/runtime';
import { eventually } from '@countersign/testing';
import { describe, expect, test } from '@jest/globals';
import { decodeJwt } from 'jose';

const { loanFunding } = DEMO_ACCOUNTS;

export default function localStack(shared) {
  const { json, query } = shared;

  describe('up', () => {
    test('loads funded accounts and an open case', async () => {
      const account = await shared.stack.client('operator').getAccount(loanFunding.id);
      expect(account.available.value).toBe(loanFunding.funds);
      const inbox = await shared.stack.client('officer-1').listTasks({ candidateOrAssigned: 'officer-1' });
      expect(inbox.data.map((task) => task.processInstanceBusinessKey)).toContain(HELD_PAYMENT);
    });

    test('prints a curl command that works', async () => {
      const [curl] = /curl [^]*?}'/.exec(shared.stack.output.stdout);
      // Real npx would first rebuild the checkout, under the other tests' feet.
      const npx = `npx() { shift; "${process.execPath}" "${packageRoot()}/dist/cli.js" "$@"; }`;
      const { stdout } = await promisify(execFile)('/bin/sh', ['-c', `${npx}\n${curl}`]);
      const { correlationId } = JSON.parse(stdout);
      await eventually(async () =>
        expect((await shared.stack.client('client').getPayment(correlationId)).status).toBe('settled'),
      );
    });

    test('refuses a folder whose stack is up, and leaves that stack alone', async () => {
      const second = await shared.stack.cli('up', '--port-base', String(await freePortBase()));
      expect(second).toMatchObject({
        code: 1,
        stderr: expect.stringContaining(`as process ${shared.stack.access.pid}`),
      });
      expect((await shared.stack.cli('status')).code).toBe(0);
    });

    test('keeps its secrets out of its logs, and both from other users, with all its data', async () => {
      const secretFiles = await readdir(join(shared.stack.folder, 'secrets'));
      const secrets = await Promise.all(
        secretFiles.map(async (name) =>
          (await readFile(join(shared.stack.folder, 'secrets', name), 'utf8')).trim(),
        ),
      );
      expect(secrets.length).toBeGreaterThan(10);

      const open = [];
      for (const name of await readdir(shared.stack.folder, { recursive: true })) {
        // The servers' passing files come and go.
        const file = await stat(join(shared.stack.folder, name)).catch(() => undefined);
        if (!file || (file.mode & 0o077) === 0) continue;
        const content = file.isFile() ? await readFile(join(shared.stack.folder, name)) : Buffer.of();
        const isInClosedFolder = name.includes('/') && !name.startsWith('logs/');
        if (!isInClosedFolder || secrets.some((secret) => content.includes(secret))) open.push(name);
      }
      expect(open).toEqual([]);

      for (const name of await readdir(join(shared.stack.folder, 'logs'))) {
        const log = await readFile(join(shared.stack.folder, 'logs', name), 'utf8');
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
      const guessed = Object.assign(new URL(shared.stack.urls.postgres), { password: 'guess' }).href;
      await expect(query('SELECT 1', guessed)).rejects.toThrow('password authentication failed');
    });

    // On Linux all of 127.0.0.0/8 is this machine, and only a listener on every address answers on 127.0.0.2.
    (process.platform === 'linux' ? test : test.skip)('listens on 127.0.0.1 alone', async () => {
      for (let port = shared.stack.portBase; port < shared.stack.portBase + 20; port++) {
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
      const { code, stdout } = await runCli(['status'], { COUNTERSIGN_DATA: shared.stack.folder });
      expect(code).toBe(0);
      expect(stdout).toContain(shared.stack.urls.console);
      expect(stdout).not.toContain(shared.stack.access.secrets.postgresPassword);
    });
  });

  describe('token', () => {
    test("prints a token with the user's roles, and nothing else", async () => {
      const { stdout } = await shared.stack.cli('token', 'supervisor');
      expect(decodeJwt(stdout.trim())).toMatchObject({
        sub: 'supervisor',
        roles: ['compliance', 'compliance-supervisors'],
      });
    });

    test.each(['nobody', 'constructor'])('lists the users when asked for %s', async (user) => {
      expect(await shared.stack.cli('token', user)).toEqual({
        code: 1,
        stdout: '',
        stderr: expect.stringContaining('officer-1'),
      });
    });
  });
}
