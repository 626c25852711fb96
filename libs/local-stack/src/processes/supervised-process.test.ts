import { existsSync } from 'node:fs';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { eventually } from '@countersign/testing';
import { afterEach, beforeEach, expect, test } from '@jest/globals';
import { SupervisedProcess } from './supervised-process.js';

let folder, messages, supervised;

beforeEach(async () => {
  folder = await mkdtemp(join(tmpdir(), 'countersign-supervised-'));
  messages = [];
});

afterEach(async () => {
  await supervised.stop();
  await rm(folder, { recursive: true });
});

/** A server that is ready once it has written the file `ready`. */
function supervise(script, { command = '/bin/sh', signal } = {}) {
  const probe = () => readFile(join(folder, 'ready'));
  const launch = { command, args: ['-c', script], options: { cwd: folder }, stopSignal: 'SIGTERM', probe };
  const onProgress = (message) => messages.push(message);
  supervised = new SupervisedProcess('The server', launch, join(folder, 'log'), { onProgress, signal });
  return supervised;
}

test("a process that fails to start is reported with this run's end of the log", async () => {
  await writeFile(join(folder, 'log'), 'from an earlier run\n');
  const error = await supervise('echo the disk is full >&2; exit 3')
    .start()
    .catch((error) => error);
  expect(error.message).toMatch(/^The server did not start: it exited with code 3[^]*the disk is full$/);
  expect(error.message).not.toContain('earlier run');
});

test('a program that does not exist is named', async () => {
  await expect(supervise('', { command: join(folder, 'absent') }).start()).rejects.toThrow(/absent ENOENT/);
});

test('a process is restarted, however often it fails on the way back', async () => {
  await supervise('[ -e broken ] && exit 1; touch ready; exec sleep 600').start();
  const first = supervised.pid;
  await writeFile(join(folder, 'broken'), '');
  process.kill(first, 'SIGKILL');
  await eventually(() => expect(messages.length).toBeGreaterThan(1));
  await rm(join(folder, 'ready'));
  await rm(join(folder, 'broken'));

  await eventually(async () => expect(await supervised.problem()).toBeUndefined());
  expect(supervised.pid).not.toBe(first);
  expect(messages[0]).toContain('was ended by SIGKILL; restarting it');
  expect(messages[1]).toContain('exited with code 1; restarting it');
});

test('a stopped process has finished its work, and is not restarted', async () => {
  await supervise(
    'trap "sleep 0.2; touch drained; exit" TERM; touch ready; while :; do sleep 0.05; done',
  ).start();
  await supervised.stop();
  expect(existsSync(join(folder, 'drained'))).toBe(true);
  expect(await supervised.problem()).toBe('not running');
  expect(messages).toEqual([]);
});

test('waiting for a process that never gets ready can be given up', async () => {
  await expect(supervise('exec sleep 600', { signal: AbortSignal.timeout(50) }).start()).rejects.toThrow(
    /aborted/,
  );
});
