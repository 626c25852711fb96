import { log } from './log.js';

interface LoopOptions {
  name: string;
  /** The safety net: how long to rest when nobody calls `wake`. */
  pollMs: number;
  /** One round of work. It may return how long to rest instead of `pollMs`: 0 after a full batch. */
  work: () => Promise<number | undefined>;
}

const FIRST_BACKOFF_MS = 100;
const MAX_BACKOFF_MS = 3_000;

/** Runs rounds of work one at a time until stopped, backing off while they throw. */
export class BackgroundLoop {
  private stopped = false;
  private woken = false;
  private failures = 0;
  private endRest: (() => void) | undefined;
  private running: Promise<void> | undefined;

  constructor(private readonly options: LoopOptions) {}

  start(): this {
    this.running ??= this.run();
    return this;
  }

  /** Asks for a round that begins after this call. It does not cut a back-off short. */
  wake(): void {
    this.woken = true;
    if (this.failures === 0) this.endRest?.();
  }

  async stop(): Promise<void> {
    this.stopped = true;
    this.endRest?.();
    await this.running;
  }

  private async run(): Promise<void> {
    while (!this.stopped) {
      this.woken = false;
      await this.rest(await this.round());
    }
  }

  private async round(): Promise<number> {
    const { name, pollMs, work } = this.options;
    try {
      const restMs = await work();
      if (this.failures > 0) log.info(`${name} works again`);
      this.failures = 0;
      return this.woken ? 0 : Math.min(restMs ?? pollMs, pollMs);
    } catch (err) {
      if (this.failures % 20 === 0) log.warn({ err }, `${name} failed, and will keep trying`);
      return Math.min(FIRST_BACKOFF_MS * 2 ** this.failures++, MAX_BACKOFF_MS);
    }
  }

  private async rest(ms: number): Promise<void> {
    if (this.stopped || ms <= 0 || (this.woken && this.failures === 0)) return;
    let timer: NodeJS.Timeout | undefined;
    await new Promise<void>((resolve) => {
      this.endRest = resolve;
      timer = setTimeout(resolve, ms);
    });
    clearTimeout(timer);
  }
}
