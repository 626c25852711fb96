import { join } from 'node:path';
import type { PartName, Site } from '../parts/part.js';
import { PARTS } from '../parts/parts.js';
import { SupervisedProcess } from '../processes/supervised-process.js';
import type { StackHealth } from './record.js';

/** Runs the parts of one stack, each as soon as those that it waits for are ready. */
export class Supervisor {
  private readonly processes = new Map<PartName, SupervisedProcess>();
  private readonly started = new Set<PartName>();

  constructor(private readonly parts: PartName[]) {}

  /** The first failure gives up the other parts' starts, and is thrown once they have all ended. */
  async start(site: Site): Promise<void> {
    const failure = new AbortController();
    const signal = AbortSignal.any([failure.signal, ...(site.signal ? [site.signal] : [])]);
    const starts = new Map<PartName, Promise<void>>();
    for (const name of this.parts) {
      const needed = PARTS[name].after?.flatMap((other) => starts.get(other) ?? []) ?? [];
      const start = this.startPart(name, { ...site, signal }, needed);
      starts.set(
        name,
        start.catch((error: unknown) => failure.abort(error)),
      );
    }
    await Promise.all(starts.values());
    signal.throwIfAborted();
  }

  /** The services go first, so that they can finish their work in hand. */
  async stop(): Promise<void> {
    for (const services of [true, false]) {
      const group = [...this.processes].filter(([name]) => 'after' in PARTS[name] === services);
      await Promise.all(group.map(([, supervised]) => supervised.stop()));
    }
  }

  async inspect(): Promise<Omit<StackHealth, 'ready'>> {
    const { pids, waitingFor }: Omit<StackHealth, 'ready'> = { pids: {}, waitingFor: {} };
    await Promise.all(
      this.parts.map(async (name) => {
        const supervised = this.processes.get(name);
        pids[name] = supervised?.pid;
        const problem = this.started.has(name) ? await supervised?.problem() : 'starting';
        if (problem !== undefined) waitingFor[name] = problem;
      }),
    );
    return { pids, waitingFor };
  }

  private async startPart(name: PartName, site: Site, needed: Promise<void>[]): Promise<void> {
    const part = PARTS[name];
    const logFile = join(site.folder, 'logs', `${part.logName}.log`);
    const supervised = new SupervisedProcess(part.title, await part.prepare(site), logFile, site);
    this.processes.set(name, supervised);
    await Promise.all(needed);
    site.signal?.throwIfAborted();
    await supervised.start();
    this.started.add(name);
    site.onProgress?.(`${part.title} is ready`);
  }
}
