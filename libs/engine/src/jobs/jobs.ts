import { Roles, type Caller } from '@countersign/auth';
import { StepError, fireJob } from '@countersign/bpmn';
import { sql, type Queryable } from '@countersign/database';
import { BackgroundLoop, Refusal, failureCode, isOutage, log } from '@countersign/runtime';
import { validate as isUuid } from 'uuid';
import { requireRole } from '../access.js';
import { attempt } from '../audit/attempts.js';
import type { Call } from '../calls/call.js';
import { Command } from '../commands/command.js';
import { ALONE, GroupCommit } from '../commands/group-commit.js';
import type { EngineContext } from '../context.js';
import { notAllowed, notFound } from '../denial.js';
import { isGuarded } from '../instances/guarded.js';
import { lockThoseFree } from '../storage/instance-row.js';
import { callNextInLine } from '../storage/write-jobs.js';
import { callAhead } from './call-ahead.js';
import { JobStore, topicOf, type LeasedJob } from './job-store.js';
import { carryCycleOn, fireStartTimer } from './timer-cycles.js';

const moveJob = sql<{ element_id: string }>(`
  UPDATE jobs SET run_at = coalesce($3::timestamptz, $2::timestamptz),
    moved_at = CASE WHEN $3::timestamptz IS NULL THEN $2::timestamptz END,
    attempts_left = CASE attempts_left WHEN 0 THEN attempts ELSE attempts_left END
  WHERE id = $1 AND lease IS NULL RETURNING element_id`);

/** Runs the part of a job that may be slow, when there is room for it. */
export type Place = (work: () => Promise<void>) => Promise<void>;

/** Runs jobs, for the executor and for operators, and keeps their leases alive meanwhile. */
export class Jobs {
  readonly store: JobStore;
  private readonly running = new Set<LeasedJob>();
  private readonly heartbeat: BackgroundLoop;
  private readonly groups: Record<'timers' | 'jobs', GroupCommit<LeasedJob>>;

  constructor(
    private readonly context: EngineContext,
    leaseMs: number,
  ) {
    this.store = new JobStore(context.db, context.now, leaseMs);
    const lane = () =>
      new GroupCommit<LeasedJob>(context.db, async (tx, jobs) => {
        const rootIds = jobs.map(({ rootId }) => rootId ?? '');
        const [rows, held] = await Promise.all([
          lockThoseFree(tx, 'instance', rootIds),
          this.store.thoseHeld(tx, jobs),
        ]);
        return jobs.map((job, at) => (held.has(job) ? rows[at] : undefined));
      });
    this.groups = { timers: lane(), jobs: lane() };
    this.heartbeat = new BackgroundLoop({
      name: 'renewing job leases',
      pollMs: leaseMs / 3,
      work: async () => {
        if (this.running.size > 0) await this.store.renew([...this.running]);
        return undefined;
      },
    });
  }

  /** One attempt. If it fails, that is recorded on the job and thrown. */
  async run(job: LeasedJob, actor: string | null = null, place: Place = (work) => work()): Promise<void> {
    this.heartbeat.start();
    this.running.add(job);
    try {
      if (job.callsHandler) await place(() => this.withCalls(job, actor));
      else if (!(await this.inGroup(job, actor))) await place(() => this.alone(job, actor));
    } catch (error) {
      // If our own database is away or this node is busy, the job has not failed: its lease runs out and it is taken again.
      if (error instanceof StepError || !isOutage(error)) await this.recordFailure(job, error);
      throw error;
    } finally {
      this.running.delete(job);
    }
  }

  /** Runs it now, due or not. */
  async execute(caller: Caller, id: string): Promise<void> {
    requireRole(caller, 'run a job', Roles.operators);
    const job = isUuid(id) ? await this.store.leaseOne(id) : undefined;
    if (!job)
      throw new Refusal(
        'conflict',
        'This job is suspended or dead, or it or another of its instance is running.',
      );
    try {
      await this.run(job, caller.subject);
    } finally {
      this.context.db.wakeups.ring(topicOf(job));
    }
  }

  /** Hands a timer or a dead letter to the executor, now or at `dueAt`. A dead letter gets its attempts back. */
  async release(caller: Caller, id: string, dueAt: Date | null = null): Promise<void> {
    requireRole(caller, 'retry or reschedule a job', Roles.operators);
    const { db, now } = this.context;
    const [job] = isUuid(id)
      ? await db.query<{ root_id: string | null; timer: boolean }>(
          'SELECT root_id, timer FROM jobs WHERE id = $1',
          [id],
        )
      : [];
    if (!job) throw notFound('job', id);
    const move = async (on: Queryable) => {
      const [moved] = await on.query(moveJob, [id, new Date(now()), dueAt]);
      if (!moved) throw new Refusal('conflict', 'This job is running, or has just run.');
      return moved.element_id;
    };
    if (job.root_id) {
      await attempt(
        this.context,
        { caller, action: 'move a job of', lookup: 'instance', id: job.root_id },
        async (command) => {
          command.requireActive();
          if (dueAt && (await isGuarded(command)))
            throw notAllowed('The deadlines of a guarded model are not put off.');
          command.audit({ type: 'job-moved', element: await move(command.tx), dueAt: dueAt?.toISOString() });
        },
      );
    } else {
      await move(db);
    }
    db.wakeups.ring(topicOf(job));
  }

  stop(): Promise<void> {
    return this.heartbeat.stop();
  }

  private async withCalls(job: LeasedJob, actor: string | null): Promise<void> {
    const ahead = job.rootId ? await callAhead(this.context, job.rootId, job) : [];
    try {
      const grouped = ahead.every((call) => call.isSelfContained) && (await this.inGroup(job, actor, ahead));
      if (!grouped) await this.alone(job, actor, ahead);
    } finally {
      for (const call of ahead) call.abandon();
    }
  }

  private async inGroup(job: LeasedJob, actor: string | null, ahead: Call[] = []): Promise<boolean> {
    if (!job.rootId) return false;
    const done = await this.groups[topicOf(job)].on(job, async (tx, row) =>
      fire(await Command.of(this.context, tx, row), job, actor, ahead),
    );
    return done !== ALONE;
  }

  private alone(job: LeasedJob, actor: string | null, ahead: Call[] = []): Promise<void> {
    return this.context.locks.transaction(async (tx, lock) => {
      if (!job.rootId) return fireStartTimer(this.context, tx, job, actor);
      // The instance is always locked before its jobs.
      const [command, held] = await Promise.all([
        lock('instance', job.rootId),
        this.store.stillHolds(tx, job),
      ]);
      if (held) await fire(command, job, actor, ahead);
    });
  }

  private async recordFailure(job: LeasedJob, error: unknown): Promise<void> {
    const failure = error instanceof StepError ? error.message : `It failed with ${failureCode(error)}.`;
    const { context } = this;
    const attemptsLeft = await context.locks.transaction(async (tx, lock) => {
      const command = job.rootId ? await lock('instance', job.rootId) : undefined;
      if (command?.instance.state?.apart) callNextInLine(context, tx, command.instance.id);
      const left = await this.store.fail(tx, job, failure);
      if (left === 0 && job.timer) await carryCycleOn(context, tx, job, command);
      return left;
    });
    // A handler's message may quote anything, so it goes on the job and not into the log.
    const detail = {
      job: job.id,
      element: job.elementId,
      attemptsLeft,
      ...(!(error instanceof StepError) && { err: error }),
    };
    if (attemptsLeft === 0) log.error({ ...detail, alert: 'dead-letter' }, 'a job has used up its attempts');
    else log.warn(detail, 'a job failed');
  }
}

async function fire(
  command: Command | undefined,
  job: LeasedJob,
  actor: string | null,
  ahead: Call[],
): Promise<void> {
  if (!command || !fireJob(command.run, job.id)) throw new Error(`No token holds the job ${job.id}.`);
  // After a deadlock, what a call wrote is gone, so it is made again.
  command.calledAhead = ahead.filter((call) => call.isSelfContained || !call.wasServed);
  command.audit({ type: job.timer ? 'timer-fired' : 'job-ran', element: job.elementId });
  await command.finish(actor);
}
