import { Doorbell } from './doorbell.js';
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
  private failures = 0;
  private readonly news = new Doorbell();
  private readonly stopping = new Doorbell();
  private running: Promise<void> | undefined;

  constructor(private readonly options: LoopOptions) {}

  start(): this {
    this.running ??= this.run();
    return this;
  }

  /** Asks for a round that begins after this call. It does not cut a back-off short. */
  wake(): void {
    this.news.ring();
  }

  async stop(): Promise<void> {
    this.stopped = true;
    this.news.ring();
    this.stopping.ring();
    await this.running;
  }

  private async run(): Promise<void> {
    while (!this.stopped) {
      const restMs = await this.round();
      await (this.failures > 0 ? this.stopping : this.news).wait(restMs);
    }
  }

  private async round(): Promise<number> {
    const { name, pollMs, work } = this.options;
    try {
      const restMs = await work();
      if (this.failures > 0) log.info(`${name} works again`);
      this.failures = 0;
      return Math.min(restMs ?? pollMs, pollMs);
    } catch (err) {
      if (this.failures % 20 === 0) log.warn({ err }, `${name} failed, and will keep trying`);
      return Math.min(FIRST_BACKOFF_MS * 2 ** this.failures++, MAX_BACKOFF_MS);
    }
  }
}
