import { StepError } from '@countersign/bpmn';
import type { Database } from '@countersign/database';
import { BackgroundLoop, log } from '@countersign/runtime';
import pLimit, { type LimitFunction } from 'p-limit';
import { topicOf, type LeasedJob } from './job-store.js';
import type { Jobs } from './jobs.js';

const SAFETY_POLL_MS = 5_000;
const MAX_EXTRA = 192;

/**
 * Keeps up to `atOnce` jobs of one kind running. It rests until the next is due, or until it is woken. Jobs that run
 * no code commit in groups and need no place, so while it meets only those, it takes more and more at a time.
 */
export class Executor {
  private readonly running = new Set<Promise<void>>();
  private readonly loop: BackgroundLoop;
  private readonly stopListening: () => void;
  private readonly places: LimitFunction;
  private extra = 0;
  private stopped = false;

  constructor(
    db: Database,
    private readonly jobs: Jobs,
    private readonly lane: { timer: boolean; atOnce: number },
  ) {
    this.places = pLimit(lane.atOnce);
    this.loop = new BackgroundLoop({
      name: `running ${topicOf(lane)}`,
      pollMs: SAFETY_POLL_MS,
      work: () => this.fill(),
    });
    this.stopListening = db.wakeups.listen(topicOf(lane), () => this.loop.wake());
    this.loop.start();
  }

  /** Takes no more, and waits for those that run. */
  async stop(): Promise<void> {
    this.stopped = true;
    this.stopListening();
    await this.loop.stop();
    await Promise.all(this.running);
  }

  private async fill(): Promise<number | undefined> {
    const free = this.lane.atOnce + this.extra - this.running.size;
    if (free <= 0) return undefined;
    const { jobs, restMs } = await this.jobs.store.leaseDue(this.lane.timer, free);
    if (jobs.length === 0 && this.running.size === 0) this.extra = 0;
    for (const job of jobs) this.launch(job);
    return restMs;
  }

  private launch(job: LeasedJob): void {
    let quick = true;
    const work = this.jobs
      .run(job, null, (slow) => {
        [quick, this.extra] = [false, 0];
        // One that still waits for a place when the node stops is taken again once its lease has run out.
        return this.places(() => (this.stopped ? undefined : slow()));
      })
      .then(() => {
        if (quick) this.extra = Math.min(this.extra + 1, MAX_EXTRA);
      })
      .catch((err: unknown) => {
        if (!(err instanceof StepError)) log.warn({ err, job: job.id }, 'a job did not commit');
      })
      .finally(() => {
        this.running.delete(work);
        this.loop.wake();
      });
    this.running.add(work);
  }
}
