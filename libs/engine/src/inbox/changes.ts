import type { Caller } from '@countersign/auth';
import type { Database, Transaction } from '@countersign/database';
import { principalsOf, sightOf } from '../access.js';
import type { InstanceRow } from '../storage/instance-row.js';

const GATHER_MS = 200;

/**
 * Tells people, on any node, that something which they may see has changed. It never says what: they read it again
 * through the routes that check their sight. A busy node sends one notification for all that happened in a moment.
 */
export class Changes {
  private readonly audiences = new Set<string>();
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly db: Database) {}

  announce(tx: Transaction, { review, involved }: InstanceRow): void {
    this.announceTo(tx, [review ? 'reviews' : 'others', ...involved]);
  }

  announceTo(tx: Transaction, audiences: string[]): void {
    tx.afterCommit(() => {
      for (const audience of audiences) this.audiences.add(audience);
      this.timer ??= setTimeout(() => this.ring(), GATHER_MS).unref();
    });
  }

  /** Returns the function that stops listening. A change may be missed, so look again now and then. */
  listen(caller: Caller, listener: () => void): () => void {
    const byRole = Object.entries(sightOf(caller)).flatMap(([kind, seen]) => (seen ? [kind] : []));
    const stops = [...byRole, ...principalsOf(caller)].map((audience) =>
      this.db.wakeups.listen(topicOf(audience), listener),
    );
    return () => {
      for (const stop of stops) stop();
    };
  }

  /** Sends what is left, so that nothing is sent after the database has closed. */
  ring(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    for (const audience of this.audiences) this.db.wakeups.ring(topicOf(audience));
    this.audiences.clear();
  }
}

const topicOf = (audience: string) => `changed for ${audience}`;
