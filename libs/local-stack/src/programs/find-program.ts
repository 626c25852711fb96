import { join } from 'node:path';
import { packageRoot } from '@countersign/runtime/light';
import { execute } from '../processes/execute.js';
import type { Account } from '../processes/unprivileged.js';
import type { Progress } from '../progress.js';
import { cacheFolder, installOnce } from './cache.js';
import { isExecutable, onPath } from './search-path.js';

export interface Program {
  title: string;
  executable: string;
  /** The name of its environment file in infra/programs. */
  environment: string;
  /** Captures the major and minor version from what `--version` prints. */
  versionPattern: RegExp;
  oldestVersion: [major: number, minor: number];
  /** The account that must be able to run it, if not ours. */
  account?: Account;
}

/** The path of a program: a suitable one on PATH, or else the one in the cache, installed from conda-forge if missing. */
export async function findProgram(program: Program, progress: Progress): Promise<string> {
  for (const candidate of onPath(program.executable)) {
    if (await isSuitable(candidate, program)) return candidate;
  }
  return join(await installFromConda(program, progress), 'env', 'bin', program.executable);
}

async function isSuitable(
  file: string,
  { versionPattern, oldestVersion, account }: Program,
): Promise<boolean> {
  const output = await execute(file, ['--version'], { ...account, cwd: '/' }).catch(() => '');
  const [, major, minor = '0'] = versionPattern.exec(output) ?? [];
  return (Number(major) - oldestVersion[0] || Number(minor) - oldestVersion[1]) >= 0 && major !== undefined;
}

/** micromamba locks its package cache, so installations take turns. */
let lastInstallation: Promise<unknown> = Promise.resolve();

function installFromConda({ title, environment }: Program, progress: Progress): Promise<string> {
  const recipe = join(packageRoot(), 'infra', 'programs', `${environment}.yml`);
  const installation = lastInstallation.then(() =>
    installOnce(
      {
        title: `${title} from conda-forge`,
        name: environment,
        recipe,
        installer() {
          const micromamba = requireMicromamba(title);
          return (folder) => createEnvironment(micromamba, recipe, join(folder, 'env'), progress.signal);
        },
      },
      progress,
    ),
  );
  lastInstallation = installation.catch(() => undefined);
  return installation;
}

function requireMicromamba(needed: string): string {
  // micromamba's own installer sets up a shell function and this variable, and may leave PATH alone.
  const micromamba = [...onPath('micromamba'), process.env.MAMBA_EXE ?? ''].find(isExecutable);
  if (micromamba) return micromamba;
  throw new Error(
    `${needed} is needed but is not on PATH: install it, or install micromamba, which will fetch it.`,
  );
}

function createEnvironment(micromamba: string, recipe: string, prefix: string, signal?: AbortSignal) {
  const create = ['create', '--yes', '--quiet', '--prefix', prefix, '--file', recipe];
  // The umask keeps the programs readable for the account that PostgreSQL runs as.
  return execute('/bin/sh', ['-c', 'umask 022 && exec "$0" "$@"', micromamba, ...create], {
    env: { ...process.env, MAMBA_ROOT_PREFIX: join(cacheFolder(), 'downloads') },
    signal,
  });
}
