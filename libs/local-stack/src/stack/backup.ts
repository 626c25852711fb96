import { existsSync } from 'node:fs';
import { chmod, cp, mkdir, mkdtemp, readdir, rename, rm } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { execute } from '../processes/execute.js';
import { findPostgres } from '../programs/programs.js';
import type { Progress } from '../progress.js';
import { findStack } from './stack-access.js';
import { startStack } from './start-stack.js';

const DUMP = 'database.dump';
/** Temporal's and Kafka's stores are left out: the rows are enough to fill both again. */
const KEPT_FILES = ['secrets', 'demo-data-loaded', '.gitignore'];

/** Writes a stack's database, as of one instant, and its keys to a new folder. The stack may be up or not. */
export async function backUp(data: string, target: string, progress: Progress = {}): Promise<void> {
  if (!existsSync(join(data, 'postgres')))
    throw new Error(`${resolve(data)} holds no stack's data. Name its folder with --data.`);
  await intoNewFolder(target, async (draft) => {
    await copyKept(data, draft);
    const dump = join(draft, DUMP);
    await onDatabase(data, 'pg_dump', ['--format=custom', `--file=${dump}`], progress);
    await chmod(dump, 0o600);
  });
}

/** Makes a new data folder from a backup. It never overwrites one. */
export async function restore(source: string, data: string, progress: Progress = {}): Promise<void> {
  const dump = resolve(source, DUMP);
  if (![dump, join(source, 'secrets')].every(existsSync))
    throw new Error(`${resolve(source)} is not a folder that "countersign backup" wrote.`);
  await intoNewFolder(data, async (draft) => {
    await copyKept(source, draft);
    await onDatabase(draft, 'pg_restore', ['--single-transaction', dump], progress);
    // A dump has no statistics, and the first queries would be planned blind.
    await onDatabase(draft, 'psql', ['--no-psqlrc', '--command=ANALYZE'], progress);
  });
}

/** The folder gets its name only when it is whole, and is its owner's alone. */
async function intoNewFolder(path: string, fill: (draft: string) => Promise<void>): Promise<void> {
  const folder = resolve(path);
  if (existsSync(folder) && (await readdir(folder)).length > 0)
    throw new Error(
      `${folder} is not empty, and nothing is overwritten. Name a new folder, or move that one away.`,
    );
  await mkdir(dirname(folder), { recursive: true });
  const draft = await mkdtemp(`${folder}.unfinished-`);
  try {
    await fill(draft);
    await rename(draft, folder);
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
}

async function copyKept(from: string, to: string): Promise<void> {
  for (const name of KEPT_FILES.filter((kept) => existsSync(join(from, kept))))
    await cp(join(from, name), join(to, name), { recursive: true });
}

async function onDatabase(
  folder: string,
  program: string,
  args: string[],
  { signal }: Progress,
): Promise<void> {
  const running = await findStack(folder);
  const started = running ? undefined : await startStack({ folder, parts: ['postgres'], signal });
  try {
    const url = new URL((running ?? started)?.urls.postgres ?? '');
    // The password stays out of the list of processes.
    const env = { ...process.env, PGPASSWORD: url.password };
    url.password = '';
    await execute(join(await findPostgres(undefined, {}), program), [`--dbname=${url.href}`, ...args], {
      env,
      signal,
    });
  } finally {
    await started?.stop();
  }
}
