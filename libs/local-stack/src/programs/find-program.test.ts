import { mkdir, mkdtemp, readFile, readdir, realpath, rm, writeFile, chmod } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterEach, beforeEach, expect, test } from '@jest/globals';
import { cacheFolder } from './cache.js';
import { findProgram } from './find-program.js';

const program = {
  title: 'Tool 2.10',
  executable: 'tool',
  environment: 'temporal',
  versionPattern: /tool (\d+)\.(\d+)/,
  oldestVersion: [2, 10],
};
const original = { ...process.env };
let home;

beforeEach(async () => {
  // Not under tmpdir(), which may be closed to others: root would then be given the system's cache.
  home = await realpath(
    await mkdtemp(join(process.getuid() === 0 ? '/tmp' : tmpdir(), 'countersign-programs-')),
  );
  await chmod(home, 0o755);
  process.env = { PATH: `${home}/first:${home}/second`, XDG_CACHE_HOME: home };
});

afterEach(async () => {
  process.env = { ...original };
  await rm(home, { recursive: true });
});

async function script(name, body) {
  const file = join(home, name);
  await mkdir(dirname(file), { recursive: true });
  await writeFile(file, `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  return file;
}

const installations = async () => (await readFile(join(home, 'calls'), 'utf8')).trim().split('\n');
const micromamba = (body = '') => script('second/micromamba', `echo "$@" >> "${home}/calls"\n${body}`);

test.each(['2.10', '2.11', '3.0', '10.1'])('version %s on PATH is used as it is', async (version) => {
  const tool = await script('first/tool', `echo tool ${version}`);
  expect(await findProgram(program, {})).toBe(tool);
});

test.each(['echo tool 2.9', 'echo tool 1.99', 'echo something else', 'echo tool 3.0; exit 1'])(
  'a program that does `%s` is passed over for a later one',
  async (body) => {
    await script('first/tool', body);
    const suitable = await script('second/tool', 'echo tool 2.10');
    expect(await findProgram(program, {})).toBe(suitable);
  },
);

test('with neither the program nor micromamba, one line says what to install', async () => {
  await expect(findProgram(program, {})).rejects.toThrow(
    /^Tool 2.10 is needed[^\n]*install micromamba[^\n]*$/,
  );
});

test('a missing program is installed into the cache once, with progress', async () => {
  await micromamba();
  const messages = [];
  const find = () => findProgram(program, { onProgress: (message) => messages.push(message) });
  const [first, second] = await Promise.all([find(), find()]);

  expect(first.startsWith(join(home, 'countersign'))).toBe(true);
  expect(second).toBe(first);
  expect(await installations()).toHaveLength(1);
  expect(messages).toEqual([
    expect.stringMatching(/^Installing Tool/),
    expect.stringMatching(/^Installed Tool/),
  ]);
});

test('what is in the cache needs no micromamba', async () => {
  const installer = await micromamba();
  const installed = await findProgram(program, {});
  await rm(installer);
  expect(await findProgram(program, {})).toBe(installed);
});

test('a failed installation gives its reason, leaves nothing, and is tried again', async () => {
  await micromamba('echo the network is down >&2; exit 1');
  await expect(findProgram(program, {})).rejects.toThrow(/Could not install Tool[^]*the network is down/);
  expect(await readdir(cacheFolder())).toEqual([]);

  await micromamba();
  await findProgram(program, {});
  expect(await installations()).toHaveLength(2);
});

test("only root leaves a cache folder that PostgreSQL's account could not enter", async () => {
  await chmod(home, 0o700);
  expect(cacheFolder()).toBe(process.getuid() === 0 ? '/var/cache/countersign' : join(home, 'countersign'));
});
