import { sql, toJson, type Database } from '@countersign/database';
import { STORIES, type PaymentSteps } from '@countersign/payment-sagas';
import { isOutage, log } from '@countersign/runtime';
import {
  LeftThePath,
  inLockstep,
  narrateMany,
  within,
  type BatchActivities,
  type ChunkKey,
  type ChunkTold,
  type HostActivities,
} from '@countersign/saga';
import { LOOK_AGAIN_WHILE_PAUSED_MS, type SagaHost } from '@countersign/saga-host';
import pLimit from 'p-limit';

/** A step over a whole chunk that takes longer has lost its connection. */
const STEP_MS = 60_000;
/** Bounds the memory that files take in one process, however many are running. */
const CHUNKS_AT_ONCE = 4;
const CHUNKS_PER_ROUND = 100;
const WORKFLOW_CALLS_AT_ONCE = 4;

const unfinished = sql<{ number: number; dueAt: Date }>(
  'SELECT number, due_at AS "dueAt" FROM file_chunk WHERE file_id = $1 AND due_at IS NOT NULL ORDER BY number',
);
const lock = sql('SELECT FROM file_chunk WHERE file_id = $1 AND number = $2 FOR UPDATE');
const storeTally = sql('UPDATE file_chunk SET ended = $3, due_at = $4 WHERE file_id = $1 AND number = $2');

/** Runs a file's payments on the bulk path. */
export class Chunks {
  private readonly running = pLimit(CHUNKS_AT_ONCE);
  private readonly callingTemporal = pLimit(WORKFLOW_CALLS_AT_ONCE);

  constructor(
    private readonly db: Database,
    private readonly host: SagaHost,
    private readonly activities: PaymentSteps & HostActivities,
    private readonly clock: () => Date,
  ) {}

  async findDue(fileId: string): ReturnType<BatchActivities['findDueChunks']> {
    const [chunks, cancelled] = await Promise.all([
      this.db.query(unfinished, [fileId]),
      this.host.runs.isCancelled(fileId),
    ]);
    if (chunks.length === 0) return { ending: { status: 'processed' } };
    if (await this.host.pause?.isOn()) return { lookAgainInMs: LOOK_AGAIN_WHILE_PAUSED_MS };
    const now = this.clock();
    const due = chunks.filter(({ dueAt }) => cancelled || dueAt <= now);
    if (due.length > 0) return { chunks: due.slice(0, CHUNKS_PER_ROUND).map(({ number }) => number) };
    return { lookAgainInMs: Math.min(...chunks.map(({ dueAt }) => +dueAt)) - +now };
  }

  run(key: ChunkKey, signal?: AbortSignal): Promise<ChunkTold> {
    const { members, runs, workflows, pause } = this.host;
    return this.running(async () => {
      if (await pause?.isOn()) return { steps: ['Processing is paused'], left: 0 };
      if (await runs.isCancelled(key.correlationId)) await members.cancel(key, key.correlationId);
      const steps: string[] = [];
      const left = await inLockstep(await members.due(key, this.clock()), {
        storyOf: STORIES.payment,
        perform: (activity, input) => this.perform(key, activity, input, signal),
        onStep: (...step) => steps.push(narrateMany(...step)),
      });

      const leavers = left.length > 0 ? await members.leave(left) : [];
      await this.storeTally(key);
      // A cancel of the file stores its mark and then looks for leavers, so one of the two sees the other.
      if (leavers.length > 0 && (await runs.isCancelled(key.correlationId)))
        await this.cancelLeavers(key.correlationId, key.correlationId);
      // If this is cut short, the sweeper starts the rest.
      await this.callingTemporal.map(leavers, (run) => workflows.start(run));
      return { steps, left: leavers.length };
    });
  }

  async cancel(key: ChunkKey, actor: string): Promise<void> {
    await this.host.members.cancel(key, actor);
    await this.storeTally(key);
  }

  /** Those that are in review, or have left their chunk for another reason. */
  async cancelLeavers(fileId: string, actor: string): Promise<void> {
    const leavers = await this.host.members.uncancelledLeavers(fileId);
    await this.callingTemporal.map(leavers, (run) => this.host.sagas.requestCancel(run, actor));
  }

  /** An outage fails the attempt, and is waited out. Anything else would hold the chunk up for good. */
  private async perform(
    key: ChunkKey,
    activity: string,
    input: unknown,
    signal: AbortSignal | undefined,
  ): Promise<unknown> {
    signal?.throwIfAborted();
    try {
      return await within(STEP_MS, this.activities[activity as keyof PaymentSteps](input as never));
    } catch (err) {
      if (isOutage(err)) throw err;
      log.error({ err, ...key }, `${activity} failed for a chunk, whose payments go on one by one`);
      throw new LeftThePath();
    }
  }

  /** Under the chunk's lock, so that a late attempt cannot put an older count over a newer one. */
  private storeTally(key: ChunkKey): Promise<void> {
    return this.db.transaction(async (tx) => {
      tx.send(lock, [key.correlationId, key.chunk]);
      const { ended, dueAt } = await this.host.members.tally(tx, key);
      tx.send(storeTally, [key.correlationId, key.chunk, toJson(ended), dueAt]);
    });
  }
}
