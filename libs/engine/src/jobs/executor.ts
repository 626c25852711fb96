import { StepError } from '@countersign/bpmn';
import type { Database } from '@countersign/database';
import { BackgroundLoop, log } from '@countersign/runtime';
import { topicOf, type LeasedJob } from './job-store.js';
import type { Jobs } from './jobs.js';

const SAFETY_POLL_MS = 5_000;

/** Keeps up to `atOnce` jobs of one kind running. It rests until the next is due, or until it is woken. */
export class Executor {
  private readonly running = new Set<Promise<void>>();
  private readonly loop: BackgroundLoop;
  private readonly stopListening: () => void;

  constructor(
    db: Database,
    private readonly jobs: Jobs,
    private readonly lane: { timer: boolean; atOnce: number },
  ) {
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
    this.stopListening();
    await this.loop.stop();
    await Promise.all(this.running);
  }

  private async fill(): Promise<number | undefined> {
    const free = this.lane.atOnce - this.running.size;
    if (free === 0) return undefined;
    const { jobs, restMs } = await this.jobs.store.leaseDue(this.lane.timer, free);
    for (const job of jobs) this.launch(job);
    return restMs;
  }

  private launch(job: LeasedJob): void {
    const work = this.jobs
      .run(job)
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
