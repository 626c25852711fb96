import { randomUUID } from 'node:crypto';
import { chmod, mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import type { PartName, SeamTransport, Site } from '../parts/part.js';
import { PARTS } from '../parts/parts.js';
import { serviceEnvironment } from '../parts/services.js';
import { freePortBase } from '../processes/ports.js';
import { isRoot } from '../processes/unprivileged.js';
import type { Progress } from '../progress.js';
import { portsFrom } from './addresses.js';
import { claimFolder } from './claim.js';
import type { StackHealth } from './record.js';
import type { Service } from './secrets.js';
import { accessTo, type StackAccess } from './stack-access.js';
import { Supervisor } from './supervisor.js';

export interface StackOptions extends Progress {
  /** The data folder. By default a temporary one, which `stop` removes. */
  folder?: string;
  /** The first of the stack's twenty ports. By default, any that are free. */
  portBase?: number;
  seam?: SeamTransport;
  /** By default all, with Kafka only if the seam uses it. The services and the sign-in provider run from `dist`. */
  parts?: PartName[];
  /** Further variables for the services, on top of this process's. */
  env?: NodeJS.ProcessEnv;
  /** The `host:port` of a proxy in front of the broker, which then tells its clients to come that way. */
  kafkaReachedAt?: string;
  /** Loads data once the parts are ready, such as `loadDemoData`. The stack is not ready until it has. */
  load?: (stack: StackAccess, progress: Progress) => Promise<void>;
}

export interface Stack extends StackAccess {
  /** The variables with which to run a service that is not among the stack's parts. */
  environment: (service: Service) => Record<string, string>;
  stop: () => Promise<void>;
}

/** Starts a stack, or some of its parts, and resolves once it is ready. If that fails, nothing is left running. */
export async function startStack(options: StackOptions = {}): Promise<Stack> {
  const { seam = 'grpc', env = {}, load, onProgress, signal } = options;
  const portBase = options.portBase ?? (await freePortBase());
  const ports = portsFrom(portBase);
  const parts = (Object.keys(PARTS) as PartName[]).filter(
    (name) => options.parts?.includes(name) ?? (name !== 'kafka' || seam === 'kafka'),
  );
  const folder = await createDataFolder(options.folder);
  const record = { id: randomUUID(), pid: process.pid, portBase, seam, parts };
  const supervisor = new Supervisor(parts);
  let loading = load !== undefined;

  async function health(): Promise<StackHealth> {
    const { pids, waitingFor } = await supervisor.inspect();
    if (loading) waitingFor.demoData = 'not loaded yet';
    return { ready: Object.keys(waitingFor).length === 0, pids, waitingFor };
  }

  let release: (() => void) | undefined;
  let stopped: Promise<void> | undefined;
  const stop = () =>
    (stopped ??= supervisor.stop().then(async () => {
      release?.();
      if (options.folder === undefined) await rm(folder, { recursive: true, force: true });
    }));

  try {
    release = await claimFolder(folder, record, health, options);
    const access = accessTo(folder, record, health);
    access.secrets.createShared();
    const site: Site = {
      ...access,
      portBase,
      ports,
      env,
      kafkaReachedAt: options.kafkaReachedAt,
      onProgress,
      signal,
    };
    await supervisor.start(site);
    await load?.(access, options);
    loading = false;
    return { ...access, environment: (service) => serviceEnvironment(site, service), stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

async function createDataFolder(chosen: string | undefined): Promise<string> {
  const folder = resolve(chosen ?? (await mkdtemp(join(tmpdir(), 'countersign-'))));
  const created = await mkdir(folder, { recursive: true, mode: 0o700 }).catch((cause: unknown) => {
    throw new Error(`Cannot use ${folder} as the data folder: ${(cause as Error).message}`, { cause });
  });
  // It holds keys, and is usually inside somebody's repository.
  if (created) await writeFile(join(folder, '.gitignore'), '*\n', { mode: 0o600 });
  // Only on Linux can PostgreSQL's account reach its folder without passing through this one.
  if (isRoot && process.platform !== 'linux') await chmod(folder, 0o711);
  await mkdir(join(folder, 'logs'), { recursive: true, mode: 0o700 });
  return folder;
}
