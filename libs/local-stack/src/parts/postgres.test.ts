import { spawn } from 'node:child_process';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, jest, test } from '@jest/globals';
import pg from 'pg';
import { unprivilegedAccount } from '../processes/unprivileged.js';
import { startStack } from '../stack/start-stack.js';

jest.setTimeout(300_000);

let closedFolder, folder, stack;

beforeEach(async () => {
  // Like /root, it lets no other account through.
  closedFolder = await mkdtemp(join(tmpdir(), 'countersign-postgres-'));
  folder = join(closedFolder, "Zoë's data");
  stack = await startStack({ folder, parts: ['postgres'] });
});

afterEach(async () => {
  await stack.stop();
  await rm(closedFolder, { recursive: true });
});

async function query(sql) {
  const client = new pg.Client(stack.urls.postgres);
  await client.connect();
  return (await client.query(sql).finally(() => client.end())).rows;
}

test("the data comes back when a crash has left a lock file with another process's id", async () => {
  await query("CREATE TABLE kept AS SELECT upper('zoë') AS name");
  const lockFile = join(folder, 'postgres', 'cluster', 'postmaster.pid');
  const lock = await readFile(lockFile, 'utf8');
  await stack.stop();

  const stranger = spawn('sleep', ['600'], { ...(await unprivilegedAccount()), cwd: '/' });
  await writeFile(lockFile, lock.replace(/^\d+/, stranger.pid));
  stack = await startStack({ folder, parts: ['postgres'] }).finally(() => stranger.kill());
  expect(await query('SELECT name FROM kept')).toEqual([{ name: 'ZOË' }]);
});

test('a second server is kept off the data, even when the record of the first is lost', async () => {
  await rm(join(folder, 'running.json'));
  await expect(startStack({ folder, parts: ['postgres'] })).rejects.toThrow(
    '"postmaster.pid" already exists',
  );
  expect(await query('SELECT 1 AS one')).toEqual([{ one: 1 }]);
});
