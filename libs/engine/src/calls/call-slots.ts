import { EventEmitter, once } from 'node:events';
import type { Transaction } from '@countersign/database';
import { Refusal } from '@countersign/runtime';
import { LOCK_WAITERS } from '../commands/instance-locks.js';

/** Only reviews use these, so that other models' slow calls stop no vote. */
const KEPT_FOR_REVIEWS = 2;
/** What a pool needs beyond the limit: for reviews' calls, for those who wait for a lock, and two for all that is quick. */
export const SPARE_CONNECTIONS = KEPT_FOR_REVIEWS + LOCK_WAITERS + 2;

/** A burst of quick calls waits its turn. Once no slot has changed hands for this long, nobody waits. */
const PATIENCE_MS = 1_000;

/** Bounds the transactions that hold a connection while code runs, so that the rest of the pool is left for people. */
export class CallSlots {
  private readonly holders = new Set<Transaction>();
  private readonly events = new EventEmitter().setMaxListeners(0);
  private lastTakenAt = 0;

  constructor(private readonly limit: number) {}

  /** Returns what gives the slot back. A call that has `begun` is counted, but it is too late to refuse it. */
  async take(tx: Transaction, { review, begun }: { review: boolean; begun: boolean }): Promise<() => void> {
    // What a call triggers runs within its slot.
    if (this.holders.has(tx)) return () => undefined;
    while (!begun && this.holders.size >= this.limit + (review ? KEPT_FOR_REVIEWS : 0)) {
      const patience = Math.ceil(this.lastTakenAt + PATIENCE_MS - performance.now());
      if (patience <= 0) throw new NoSlot(this.limit);
      await once(this.events, 'freed', { signal: AbortSignal.timeout(patience) }).catch(() => undefined);
    }
    this.holders.add(tx);
    this.lastTakenAt = performance.now();
    return () => {
      this.holders.delete(tx);
      this.events.emit('freed');
    };
  }
}

/** The node is busy. */
export class NoSlot extends Refusal {
  constructor(limit: number) {
    super(
      'overloaded',
      `${limit} transactions already wait for a handler, a script or an HTTP call. Try again, or make slow tasks async.`,
    );
  }
}
