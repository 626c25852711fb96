import { spawn, type ChildProcess, type SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, fstatSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Progress } from '../progress.js';
import { describeExit, type Exit } from './execute.js';
import { openLog, tailOfLog } from './log-file.js';
import { stopWithParent } from './watchdog.js';

const START_TIMEOUT_MS = 180_000;
/** A little more than the services allow themselves for draining. */
const STOP_TIMEOUT_MS = 25_000;
const PROBE_INTERVAL_MS = 100;
const RESTART_DELAY_MS = { first: 200, longest: 10_000 };
/** A process that ran this long is restarted at once, however often it died before. */
const STABLE_AFTER_MS = 10_000;

export interface Launch {
  command: string;
  args: string[];
  options?: Pick<SpawnOptions, 'env' | 'cwd' | 'uid' | 'gid'>;
  /** Open files that the process inherits, from descriptor 3 on. They are closed when it is stopped. */
  descriptors?: number[];
  stopSignal: NodeJS.Signals;
  /** Throws, with the reason, unless the process is ready for work. */
  probe: () => Promise<unknown>;
}

/** A server that is restarted whenever it dies, until it is stopped. */
export class SupervisedProcess {
  private child: ChildProcess | undefined;
  private logOffset = 0;
  private supervision: Promise<void> | undefined;
  private readonly stopping = new AbortController();

  constructor(
    private readonly title: string,
    private readonly launch: Launch,
    private readonly logFile: string,
    private readonly progress: Progress = {},
  ) {}

  /** Undefined while the process is down. */
  get pid(): number | undefined {
    return this.child?.pid;
  }

  /** Resolves once the process is ready. One that dies before that is not restarted: it would fail again. */
  async start(): Promise<void> {
    const { exited } = await this.spawn();
    const deadline = Date.now() + START_TIMEOUT_MS;
    for (let problem; (problem = await this.problem()) !== undefined;) {
      if (!this.child) throw this.startFailure(describeExit(await exited));
      if (Date.now() > deadline) throw this.startFailure(`is still not ready (${problem})`);
      await sleep(PROBE_INTERVAL_MS, undefined, { signal: this.progress.signal });
    }
    this.supervision = this.restartAfter(exited);
  }

  /** Why the process is not ready, if it is not. */
  async problem(): Promise<string | undefined> {
    if (!this.child) return 'not running';
    try {
      await this.launch.probe();
      return undefined;
    } catch (error) {
      const { message, cause } = error as Error;
      return (cause as Error | undefined)?.message ?? message;
    }
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    const { child } = this;
    if (child) {
      const deadline = setTimeout(() => child.kill('SIGKILL'), STOP_TIMEOUT_MS);
      child.kill(this.launch.stopSignal);
      await once(child, 'exit');
      clearTimeout(deadline);
    }
    await this.supervision;
    for (const descriptor of this.launch.descriptors?.splice(0) ?? []) closeSync(descriptor);
  }

  private async spawn(): Promise<{ exited: Promise<Exit> }> {
    const { command, args, options, descriptors = [], stopSignal } = this.launch;
    const log = openLog(this.logFile);
    try {
      this.logOffset = fstatSync(log).size;
      // In a process group of its own, so that Ctrl-C reaches us alone and we can stop things in order.
      const child = spawn(command, args, {
        ...options,
        detached: true,
        stdio: ['ignore', log, log, ...descriptors],
      });
      if (child.pid === undefined) throw (await once(child, 'error'))[0];
      stopWithParent(child, stopSignal);
      this.child = child;
      child.once('exit', () => (this.child = undefined));
      return { exited: once(child, 'exit') as Promise<Exit> };
    } finally {
      closeSync(log);
    }
  }

  private async restartAfter(firstExit: Promise<Exit>): Promise<void> {
    const { signal } = this.stopping;
    let ending = firstExit.then(describeExit);
    for (let delayMs = RESTART_DELAY_MS.first; ; delayMs = Math.min(delayMs * 2, RESTART_DELAY_MS.longest)) {
      const startedAt = Date.now();
      const how = await ending;
      if (Date.now() - startedAt > STABLE_AFTER_MS) delayMs = RESTART_DELAY_MS.first;
      if (!signal.aborted)
        this.progress.onProgress?.(`${this.title} ${how}; restarting it. See ${this.logFile}`);
      await sleep(delayMs, undefined, { signal }).catch(() => undefined);
      if (signal.aborted) return;
      ending = this.spawn().then(
        async ({ exited }) => describeExit(await exited),
        (error: unknown) => `could not be started (${(error as Error).message})`,
      );
    }
  }

  private startFailure(what: string): Error {
    const tail = tailOfLog(this.logFile, this.logOffset);
    return new Error(`${this.title} did not start: it ${what}. The end of ${this.logFile}:\n${tail}`);
  }
}
