import { createHash } from 'node:crypto';
import { existsSync, statSync } from 'node:fs';
import { mkdir, mkdtemp, chmod, readFile, realpath, rm, symlink } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { isRoot } from '../processes/unprivileged.js';
import type { Progress } from '../progress.js';

const HEARTBEAT_MS = 10_000;

type Install = (folder: string) => Promise<unknown>;

export interface Installation {
  /** For people, such as "PostgreSQL 18 from conda-forge". */
  title: string;
  /** The start of its folder's name. */
  name: string;
  /** The file that says what to install. Changing it gives a new installation. */
  recipe: string;
  /** Finds the tools that installing takes, and returns the step itself. Called only on a miss. */
  installer: () => Install | Promise<Install>;
}

/** Returns the folder in the cache that holds an installation, installing it first if need be. */
export async function installOnce(installation: Installation, { onProgress }: Progress): Promise<string> {
  const { title, name, recipe, installer } = installation;
  const digest = createHash('sha256').update(await readFile(recipe));
  const link = join(cacheFolder(), `${name}-${digest.digest('hex').slice(0, 8)}`);
  if (existsSync(link)) return realpath(link);

  const install = await installer();
  // A link whose folder somebody has deleted.
  if (!existsSync(link)) await rm(link, { force: true });
  const folder = await createOpenFolder(`${link}.`);
  const startedAt = Date.now();
  const elapsed = () => `${Math.round((Date.now() - startedAt) / 1000)} s`;
  onProgress?.(`Installing ${title} into ${cacheFolder()}`);
  const heartbeat = setInterval(() => onProgress?.(`Still installing ${title} (${elapsed()})`), HEARTBEAT_MS);
  try {
    await install(folder);
    // Conda's programs cannot be moved, so a link is what publishes a finished installation in one step.
    await symlink(basename(folder), link);
    onProgress?.(`Installed ${title} in ${elapsed()}`);
  } catch (cause) {
    await rm(folder, { recursive: true, force: true, maxRetries: 5 });
    const anotherProcessWasFirst = existsSync(link);
    if (!anotherProcessWasFirst)
      throw new Error(`Could not install ${title}. ${(cause as Error).message}`, { cause });
  } finally {
    clearInterval(heartbeat);
  }
  return realpath(link);
}

/** Where downloads are kept: the user's cache folder, or the system's if PostgreSQL's account cannot enter root's. */
export function cacheFolder(): string {
  const usual = join(homedir(), process.platform === 'darwin' ? 'Library/Caches' : '.cache');
  const own = resolve(process.env.XDG_CACHE_HOME || usual, 'countersign');
  return isRoot && !anyoneCanEnter(own) ? '/var/cache/countersign' : own;
}

function anyoneCanEnter(folder: string): boolean {
  const mode = statSync(folder, { throwIfNoEntry: false })?.mode ?? 0o755;
  return (mode & 0o001) !== 0 && (folder === dirname(folder) || anyoneCanEnter(dirname(folder)));
}

/** A new folder that other accounts can enter, as they can the folders made for it, whatever the umask. */
async function createOpenFolder(prefix: string): Promise<string> {
  const firstCreated = await mkdir(dirname(prefix), { recursive: true });
  const folder = await mkdtemp(prefix);
  for (let made = folder; made.startsWith(firstCreated ?? folder); made = dirname(made))
    await chmod(made, 0o755);
  return folder;
}
