import { setImmediate } from 'node:timers/promises';
import { sql, type Database, type Transaction } from '@countersign/database';
import { isOutage } from '@countersign/runtime';
import { inThisTrace } from '@countersign/telemetry';
import type { InstanceRow } from '../storage/instance-row.js';
import { isDeadlock } from './instance-locks.js';
import { Share, sendShares } from './share.js';

/** The answer for work that was not done, and left nothing behind. */
export const ALONE = Symbol('it needs a transaction of its own');

/** Locks the instance of each target, or gives undefined for one that cannot be had at once. */
export type LockAll<Target> = (tx: Transaction, targets: Target[]) => Promise<(InstanceRow | undefined)[]>;

interface Member<Target> {
  target: Target | undefined;
  work: (tx: Transaction, row: InstanceRow) => Promise<unknown>;
  resolve: (result: unknown) => void;
  reject: (error: unknown) => void;
}

const KEEP_PLANS = sql('SET LOCAL plan_cache_mode = force_generic_plan');
const MAX_GROUP = 64;
/** A group that takes longer than this no longer holds up the next. */
const PATIENCE_MS = 50;

/**
 * Commands that arrive while a group commits share the next transaction, in which each kind of write is one statement.
 * A lone command waits for nothing. Each has its own instance, fails alone, and is answered only after the commit.
 */
export class GroupCommit<Target> {
  private readonly queue: Member<Target>[] = [];
  private draining = false;

  constructor(
    private readonly db: Database,
    private readonly lockAll: LockAll<Target>,
  ) {}

  /** Runs `work` with the target's instance locked. */
  on<Result>(
    target: Target | undefined,
    work: (tx: Transaction, row: InstanceRow) => Promise<Result>,
  ): Promise<Result | typeof ALONE> {
    return new Promise((resolve, reject) => {
      this.queue.push({
        target,
        work: inThisTrace(work),
        resolve: resolve as (result: unknown) => void,
        reject,
      });
      if (!this.draining) void this.drain();
    });
  }

  /** For work that makes a new instance, and so needs no lock. */
  unlocked<Result>(work: (tx: Transaction) => Promise<Result>): Promise<Result | typeof ALONE> {
    return this.on(undefined, work);
  }

  private async drain(): Promise<void> {
    this.draining = true;
    do {
      // Lets in the requests that have already arrived.
      await setImmediate();
      await new Promise<void>((next) => {
        const timer = setTimeout(next, PATIENCE_MS);
        void this.commit(this.queue.splice(0, MAX_GROUP)).then(() => {
          clearTimeout(timer);
          next();
        });
      });
    } while (this.queue.length > 0);
    this.draining = false;
  }

  private async commit(group: Member<Target>[]): Promise<void> {
    try {
      for (const answer of await this.db.transaction((tx) => this.runAll(tx, group))) answer();
    } catch (error) {
      // After an outage nobody knows whether it committed. Any other failure rolled back, and may be one member's fault.
      for (const { resolve, reject } of group) {
        if (isOutage(error) && !isDeadlock(error)) reject(error);
        else resolve(ALONE);
      }
    }
  }

  /** Returns what answers each member. */
  private async runAll(tx: Transaction, group: Member<Target>[]): Promise<(() => void)[]> {
    // Or PostgreSQL would plan each statement afresh whenever its arrays are short.
    if (group.length > 1) tx.send(KEEP_PLANS);
    const locked = this.lock(
      tx,
      group.filter(({ target }) => target !== undefined),
    );

    const reads = new Map<string, Promise<unknown[]>>();
    const done: Share[] = [];
    const answers = await Promise.all(
      group.map(async (member) => {
        const row = member.target === undefined ? undefined : (await locked).get(member);
        if (!row && member.target !== undefined) return () => member.resolve(ALONE);
        const share = new Share(tx, reads);
        const [outcome] = await Promise.allSettled([member.work(share, row as InstanceRow)]);
        if (share.outgrown) return () => member.resolve(ALONE);
        if (outcome.status === 'rejected') return () => member.reject(outcome.reason);
        done.push(share);
        return () => member.resolve(outcome.value);
      }),
    );
    sendShares(tx, done);
    return answers;
  }

  /** Of several members on one instance, the first has it. */
  private async lock(
    tx: Transaction,
    members: Member<Target>[],
  ): Promise<Map<Member<Target>, InstanceRow | undefined>> {
    const rows =
      members.length > 0
        ? await this.lockAll(
            tx,
            members.map(({ target }) => target as Target),
          )
        : [];
    const holders = new Map(
      members.map((member, at) => [rows[at]?.id, [member, rows[at]]] as const).reverse(),
    );
    return new Map(holders.values());
  }
}
