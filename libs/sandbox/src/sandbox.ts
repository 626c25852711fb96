import { createRequire } from 'node:module';
import { MessageChannel, Worker, type MessagePort } from 'node:worker_threads';
import { serveScripts, type Job, type Report, type Setup } from './thread.js';

export interface Script {
  source: string;
  /** Copied into the script as global names. */
  variables: Record<string, unknown>;
  /** Global objects. Their functions run here, and are synchronous to the script even if they return promises. */
  objects: Record<string, object>;
  /** Runs first. */
  prelude?: string;
  /** Is given each global that the script made or changed, other than functions, once it has ended. */
  keep?: (name: string, value: never) => void;
}

export interface SandboxLimits {
  /** Of computing. Time spent waiting for the functions of `objects` does not count. */
  timeMs: number;
  memoryMb: number;
}

/** What a script threw, or the limit that it passed. */
export class ScriptError extends Error {
  constructor(
    message: string,
    /** The `code` of what was thrown, if that was text. */
    readonly code?: string,
  ) {
    super(message);
  }
}

interface Thread {
  worker: Worker;
  answers: MessagePort;
  answered: Int32Array;
}

const MAX_THREADS = 64;
const IDLE_THREADS = 4;

/**
 * Runs JavaScript in QuickJS, compiled to WebAssembly, on other threads. Only JSON passes in or out. Scripts never queue
 * for a thread: one may be waiting for a database lock that the next would release.
 */
export class Sandbox {
  private readonly idle: Thread[] = [];
  private busy = 0;

  constructor(private readonly limits: SandboxLimits = { timeMs: 5_000, memoryMb: 64 }) {}

  /** Resolves to the value of the script's last statement. */
  async run(script: Script, signal?: AbortSignal): Promise<unknown> {
    if (this.busy >= MAX_THREADS) throw new ScriptError(`${MAX_THREADS} scripts are running already.`);
    const thread = this.idle.pop() ?? this.startThread();
    this.busy++;
    let reusable = false;
    try {
      const report = await this.converse(thread, script, signal);
      reusable = report.clean;
      if (report.error) throw new ScriptError(report.error.message, report.error.code);
      for (const [name, value] of report.kept ?? []) script.keep?.(name, JSON.parse(value) as never);
      return JSON.parse(report.value) as unknown;
    } finally {
      this.busy--;
      if (reusable && this.idle.length < IDLE_THREADS) this.idle.push(thread);
      else void thread.worker.terminate();
    }
  }

  async close(): Promise<void> {
    await Promise.all(this.idle.splice(0).map(({ worker }) => worker.terminate()));
  }

  /** The clock is kept here, since QuickJS cannot interrupt all of its own built-in functions. */
  private converse({ worker, answers, answered }: Thread, script: Script, signal?: AbortSignal) {
    const { timeMs } = this.limits;
    let [leftMs, since] = [timeMs, 0];
    let clock: NodeJS.Timeout | undefined;
    let stopListening = () => {};
    return new Promise<Extract<Report, { type: 'ended' }>>((resolve, reject) => {
      let over = false;
      const startClock = () => {
        since = performance.now();
        const tooLong = () => reject(new ScriptError(`A script may compute for ${timeMs} ms.`));
        if (leftMs <= 0) tooLong();
        else clock = setTimeout(tooLong, leftMs);
      };
      const onAbort = () => reject(new ScriptError('The script was stopped.'));
      const onReport = (report: Report) => {
        if (report.type === 'started') {
          startClock();
          return;
        }
        clearTimeout(clock);
        leftMs -= performance.now() - since;
        if (report.type === 'ended') {
          resolve(report);
          return;
        }
        void answer(script, report.call).then((reply) => {
          if (over) return;
          startClock();
          answers.postMessage(reply);
          Atomics.store(answered, 0, 1);
          Atomics.notify(answered, 0);
        });
      };
      worker.on('message', onReport).on('error', reject).ref();
      signal?.addEventListener('abort', onAbort);
      stopListening = () => {
        over = true;
        clearTimeout(clock);
        worker.off('message', onReport).off('error', reject).unref();
        signal?.removeEventListener('abort', onAbort);
      };
      worker.postMessage(jobOf(script));
    }).finally(() => stopListening());
  }

  /** The thread's code travels as text, so that it is the same from source and from a bundle, which adds `__name`. */
  private startThread(): Thread {
    const { port1: answers, port2 } = new MessageChannel();
    const answered = new Int32Array(new SharedArrayBuffer(4));
    const { resolve } = createRequire(import.meta.url);
    const workerData: Setup = {
      core: resolve('quickjs-emscripten-core'),
      variant: resolve('@jitl/quickjs-wasmfile-release-sync'),
      memoryMb: this.limits.memoryMb,
      answers: port2,
      answered,
    };
    const code = `const __name = (named) => named; (${serveScripts.toString()})(require)`;
    const worker = new Worker(code, { eval: true, workerData, transferList: [port2], env: {}, execArgv: [] });
    worker.on('error', () => void worker.terminate());
    return { worker, answers, answered };
  }
}

function jobOf({ source, variables, objects, prelude = '', keep }: Script): Job {
  const methods = Object.entries(objects).flatMap(([name, object]) =>
    Object.entries(object).flatMap(([member, value]) =>
      typeof value === 'function' ? [[name, member]] : [],
    ),
  );
  return {
    source,
    prelude,
    globals: JSON.stringify({ values: { ...variables, ...objects }, methods, keeps: !!keep }),
  };
}

async function answer({ objects }: Script, call: string): Promise<string> {
  try {
    const [name, member, args] = JSON.parse(call) as [string, string, unknown[]];
    const members = new Map(Object.entries(new Map(Object.entries(objects)).get(name) ?? {}));
    const method = members.get(member) as (...args: unknown[]) => unknown;
    return JSON.stringify({ value: await method(...args) });
  } catch (error) {
    return JSON.stringify({ error: (error as Error).message });
  }
}
