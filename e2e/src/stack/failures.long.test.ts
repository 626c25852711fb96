import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { chmod, mkdtemp, readdir, rm, writeFile } from 'node:fs/promises';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { runCli, spawnCli } from '@countersign/harness';
import { findStack, freePortBase } from '@countersign/local-stack';
import { eventually } from '@countersign/testing';
import { afterEach, beforeEach, expect, test } from '@jest/globals';
import { STACK_START_MS } from '../testing/test-stack.js';

let scratch, folder, portBase, up;

beforeEach(async () => {
  scratch = await mkdtemp('/tmp/countersign-failures-');
  folder = join(scratch, 'data');
  portBase = await freePortBase();
  up = ['up', '--data', folder, '--port-base', String(portBase)];
});

afterEach(() => rm(scratch, { recursive: true }));

async function listen(port) {
  const server = createServer();
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return () => once(server.close(), 'close');
}

async function expectNothingLeft() {
  expect(await findStack(folder)).toBeUndefined();
  for (let port = portBase; port < portBase + 20; port++) await (await listen(port))();
}

test.each([['status'], ['token', 'client'], ['reconcile']])(
  '%s says when no stack is up, and creates nothing',
  async (...args) => {
    const result = await runCli([...args, '--data', folder]);
    expect(result).toEqual({
      code: 1,
      stdout: '',
      stderr: expect.stringContaining(`No stack is up on ${folder}`),
    });
    expect(existsSync(folder)).toBe(false);
  },
);

test.each([
  [['--port-base', 'many'], 'whole number'],
  [['--port-base', '65530'], 'from 1024 to 65516'],
  [['--seam', 'pigeon'], 'grpc, kafka'],
  [['--data', ''], 'path of a folder'],
])('up refuses %j', async (args, cause) => {
  expect(await runCli([...up, ...args])).toMatchObject({ code: 1, stderr: expect.stringContaining(cause) });
  expect(existsSync(folder)).toBe(false);
});

test('up says when its data folder cannot be made', async () => {
  await writeFile(folder, '');
  expect(await runCli(up)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(`${folder} as the data folder`),
  });
});

test('up names a port that is taken, and what it was for', async () => {
  const close = await listen(portBase + 7);
  const result = await runCli(up).finally(close);
  expect(result).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(`Port ${portBase + 7}, needed for PostgreSQL`),
  });
  await expectNothingLeft();
});

test('up says in one line what to install when it has neither a program nor micromamba', async () => {
  await chmod(scratch, 0o755);
  const result = await runCli(up, { PATH: scratch, XDG_CACHE_HOME: scratch, MAMBA_EXE: '' });
  expect(result).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^error: .* is needed .* install micromamba.*\n$/),
  });
});

test(
  "a service gets the caller's variables, and one that cannot start takes the stack down with its reason",
  async () => {
    const result = await runCli(up, { COUNTERSIGN_HIT_DEADLINE_MS: 'soon' });
    expect(result.code).toBe(1);
    expect(result.stderr).toMatch(/The payment service did not start[^]*COUNTERSIGN_HIT_DEADLINE_MS/);
    await expectNothingLeft();
  },
  STACK_START_MS,
);

test(
  'up can be interrupted while it starts',
  async () => {
    const { child, output, ended } = spawnCli(up);
    await eventually(() => expect(output.stderr).toContain('is ready'), STACK_START_MS);
    child.kill('SIGINT');
    expect(await ended).toMatchObject({ code: 0, stdout: '' });
    await expectNothingLeft();
  },
  STACK_START_MS,
);

test(
  'with no stack up, demo runs on one of its own and removes it',
  async () => {
    const result = await runCli(['demo', '--data', folder], { TMPDIR: scratch });
    expect(result).toMatchObject({ code: 0, stdout: expect.stringContaining('The books are whole') });
    expect(await readdir(scratch)).toEqual([]);
  },
  STACK_START_MS,
);
