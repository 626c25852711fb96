import { setTimeout as sleep } from 'node:timers/promises';
import { sqlState, type Database, type Transaction } from '@countersign/database';
import { Refusal } from '@countersign/runtime';
import pLimit, { type LimitFunction } from 'p-limit';
import { loadInstance, rootIdOf, type InstanceRow, type Lookup } from '../storage/instance-row.js';
import { afterCommitting } from './checkpoint.js';
import type { Command } from './command.js';

/** Locks an instance for the transaction, and loads it. Undefined if there is none. */
export type Lock = (lookup: Lookup, id: string) => Promise<Command | undefined>;
type Work<Result> = (tx: Transaction, lock: Lock) => Promise<Result>;

/** How many connections may wait for a lock in the database. Others that are first in their line look again shortly. */
export const LOCK_WAITERS = 4;
const LOOK_AGAIN_MS = 25;
const MAX_IN_LINE = 1_000;
const DEADLOCK_ATTEMPTS = 4;

/**
 * Runs the transactions of commands. Those that find their instance locked give their connection back and wait in line
 * in memory, so that one slow instance cannot use up the pool. One that loses a deadlock is run again,
 * unless a part of it has committed.
 */
export class InstanceLocks {
  private readonly lines = new Map<string, LimitFunction>();
  private waiters = 0;

  constructor(
    private readonly db: Database,
    private readonly commandOf: (tx: Transaction, row: InstanceRow) => Promise<Command>,
  ) {}

  /** `work` may be run several times, and must take its lock before it does anything that a rollback does not undo. */
  async transaction<Result>(work: Work<Result>): Promise<Result> {
    const first = await this.unlessLocked(work, 'lock if free');
    return first instanceof Locked ? this.inLine(first.rootId, work) : first;
  }

  private async inLine<Result>(rootId: string, work: Work<Result>): Promise<Result> {
    const line = this.lines.get(rootId) ?? pLimit(1);
    if (line.pendingCount >= MAX_IN_LINE)
      throw new Refusal('overloaded', `${MAX_IN_LINE} requests already wait for this process instance.`);
    this.lines.set(rootId, line);
    return line(async () => {
      try {
        for (;;) {
          const result = await this.unlessLocked(work, 'lock');
          if (!(result instanceof Locked)) return result;
          await sleep(LOOK_AGAIN_MS);
        }
      } finally {
        if (line.pendingCount === 0) this.lines.delete(rootId);
      }
    });
  }

  private async unlessLocked<Result>(work: Work<Result>, mode: Mode): Promise<Result | Locked> {
    for (let attempt = 1; ; attempt++) {
      let begun: Transaction | undefined;
      try {
        return await this.db.transaction((tx) => {
          begun = tx;
          return work(tx, (lookup, id) => this.lock(tx, mode, lookup, id));
        });
      } catch (error) {
        if (error instanceof Locked) return error;
        if (!isDeadlock(error)) throw error;
        const partly = begun && afterCommitting(begun, error);
        if (partly) throw partly;
        if (attempt === DEADLOCK_ATTEMPTS)
          throw new Refusal(
            'overloaded',
            `It lost ${attempt} deadlocks in a row. Nothing was changed: try again.`,
          );
      }
    }
  }

  private async lock(tx: Transaction, mode: Mode, lookup: Lookup, id: string): Promise<Command | undefined> {
    const waits = mode === 'lock' && this.waiters < LOCK_WAITERS;
    if (waits) this.waiters++;
    const row = await loadInstance(tx, waits ? 'lock' : 'lock if free', lookup, id).finally(() => {
      if (waits) this.waiters--;
    });
    if (row) return this.commandOf(tx, row);
    const rootId = waits ? undefined : await rootIdOf(tx, lookup, id);
    if (rootId) throw new Locked(rootId);
    return undefined;
  }
}

type Mode = 'lock' | 'lock if free';

class Locked extends Error {
  constructor(readonly rootId: string) {
    super('Another command has the instance.');
  }
}

export function isDeadlock(error: unknown): boolean {
  return sqlState(error) === '40P01';
}
