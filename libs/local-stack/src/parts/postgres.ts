import { existsSync, openSync } from 'node:fs';
import { chown, mkdir, readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { execute } from '../processes/execute.js';
import { LOOPBACK, isPortFree } from '../processes/ports.js';
import { unprivilegedAccount, type Account } from '../processes/unprivileged.js';
import { findPostgres } from '../programs/programs.js';
import type { Part, Site } from './part.js';

/** Durability is left as it comes: every commit is flushed. */
const SETTINGS = {
  cluster_name: 'countersign',
  listen_addresses: LOOPBACK,
  unix_socket_directories: '',
  max_connections: 300,
  shared_buffers: '256MB',
  timezone: 'UTC',
};

export const postgres: Part = {
  title: 'PostgreSQL',
  logName: 'postgres',
  listeners: ['postgres'],

  async prepare(site) {
    const account = await unprivilegedAccount();
    const programs = await findPostgres(account, site);
    const home = await createHome(join(site.folder, 'postgres'), account);
    // Without LC_ALL, macOS's locale lookup starts a thread, and the server refuses to run with one.
    const options = { ...account, cwd: '/', env: { LC_ALL: 'C' } };

    if (!existsSync(join(home.path, 'cluster'))) {
      await createCluster(site, home, account, (args) =>
        execute(join(programs, 'initdb'), args, {
          ...options,
          stdio: ['ignore', 'pipe', 'pipe', ...home.descriptors],
        }),
      );
    }
    await removeStaleLock(join(home.path, 'cluster', 'postmaster.pid'));
    const settings = Object.entries({ ...SETTINGS, port: site.ports.postgres });
    return {
      command: join(programs, 'postgres'),
      args: [
        '-D',
        join(home.pathForServer, 'cluster'),
        ...settings.map(([name, value]) => `--${name}=${value}`),
      ],
      options,
      descriptors: home.descriptors,
      // SIGTERM would wait for every client to leave.
      stopSignal: 'SIGINT',
      probe: () => ensureDatabase(site.urls.postgres),
    };
  },
};

interface Home {
  path: string;
  pathForServer: string;
  descriptors: number[];
}

/**
 * Under root the server runs as another account, which may not be allowed through the folders above its own:
 * /root is closed to everyone. On Linux it inherits its folder as an open descriptor, and goes in through that.
 */
async function createHome(path: string, account: Account | undefined): Promise<Home> {
  await mkdir(path, { recursive: true, mode: 0o700 });
  if (account && (await stat(path)).uid !== account.uid >>> 0) {
    await execute('chown', ['-R', `${account.uid >>> 0}:${account.gid >>> 0}`, path]);
  }
  return account && process.platform === 'linux'
    ? { path, pathForServer: '/proc/self/fd/3', descriptors: [openSync(path, 'r')] }
    : { path, pathForServer: path, descriptors: [] };
}

/** The cluster gets its name only when it is complete. */
async function createCluster(
  { secrets, urls }: Site,
  home: Home,
  account: Account | undefined,
  initdb: (args: string[]) => Promise<unknown>,
): Promise<void> {
  const passwordFile = join(home.path, 'password');
  await rm(join(home.path, 'unfinished'), { recursive: true, force: true });
  await writeFile(passwordFile, secrets.postgresPassword, { mode: 0o600 });
  if (account) await chown(passwordFile, account.uid >>> 0, account.gid >>> 0);
  await initdb([
    `--pgdata=${join(home.pathForServer, 'unfinished')}`,
    `--pwfile=${join(home.pathForServer, 'password')}`,
    `--username=${new URL(urls.postgres).username}`,
    '--auth=scram-sha-256',
    '--encoding=UTF8',
    '--locale=C',
    '--locale-provider=builtin',
    '--builtin-locale=C.UTF-8',
  ]);
  await rm(passwordFile);
  await rename(join(home.path, 'unfinished'), join(home.path, 'cluster'));
}

/**
 * After a power cut, or in a container that was killed, the process id in the server's lock file may belong to
 * anything, and the server would refuse to start. Its port, on the fourth line, tells whether it still runs.
 */
async function removeStaleLock(file: string): Promise<void> {
  if (!existsSync(file)) return;
  const port = Number((await readFile(file, 'utf8')).split('\n')[3] ?? 0);
  if (await isPortFree(port)) await rm(file, { force: true });
}

async function ensureDatabase(url: string): Promise<void> {
  // Loaded here, because every command imports this library and few of them start a server.
  const { Client } = await import('pg');
  const name = new URL(url).pathname.slice(1);
  const client = new Client({
    connectionString: new URL('/postgres', url).href,
    connectionTimeoutMillis: 5000,
  });
  // A lost connection also fails the query in progress, which reports it.
  client.on('error', () => undefined);
  await client.connect();
  try {
    const { rowCount } = await client.query('SELECT FROM pg_database WHERE datname = $1', [name]);
    if (rowCount === 0) await client.query(`CREATE DATABASE ${client.escapeIdentifier(name)}`);
  } finally {
    await client.end();
  }
}
