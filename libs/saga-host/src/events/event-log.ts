import { sql, type Database, type Queryable } from '@countersign/database';
import { BackgroundLoop } from '@countersign/runtime';

/** Rung in this process when the outbox has a new row, and in every process when the log has. */
export const EVENTS_WRITTEN = 'events written';
const EVENTS_LOGGED = 'events logged';

export interface StatusEvent {
  cursor: string;
  correlationId: string;
  saga: string;
  initiator: string;
  status: string;
  reason: string | null;
  at: Date;
}

const BATCH = 2_000;
const POLL_MS = 3_000;
/** Under load, this many milliseconds' events share one commit. */
const GATHER_MS = 50;

const oneWriter = sql(`SELECT pg_advisory_xact_lock('event'::regclass::oid::int, 0)`);
const moveToLog = sql<{ moved: number }>(`
  WITH taken AS (
    DELETE FROM event_outbox WHERE id = ANY (ARRAY(SELECT id FROM event_outbox ORDER BY id LIMIT ${BATCH})) RETURNING *
  ), logged AS (
    INSERT INTO event
    SELECT (SELECT coalesce(max(position), 0) FROM event) + row_number() OVER (ORDER BY id),
      correlation_id, saga, initiator, status, reason, at
    FROM taken RETURNING 1
  ) SELECT count(*)::int AS moved FROM logged`);

const after = sql<StatusEvent>(`
  SELECT position AS cursor, correlation_id AS "correlationId", saga, initiator, status, reason, at
  FROM event WHERE position > $1 ORDER BY position LIMIT $2`);
const newest = sql<{ cursor: string }>('SELECT coalesce(max(position), 0) AS cursor FROM event');
const oldest = sql<{ cursor: string }>('SELECT coalesce(min(position), 1) - 1 AS cursor FROM event');

/** Every change of every saga's status, in one order that a reader can resume without a gap. */
export class EventLog {
  private readonly loop = new BackgroundLoop({
    name: 'the event log',
    pollMs: POLL_MS,
    work: async () => ((await this.takeFromOutbox()) === BATCH ? 0 : undefined),
  });
  private gathering: NodeJS.Timeout | undefined;
  private stopListening: (() => void) | undefined;

  constructor(private readonly db: Database) {}

  start(): this {
    this.stopListening = this.db.wakeups.listen(EVENTS_WRITTEN, () => {
      this.gathering ??= setTimeout(() => {
        this.gathering = undefined;
        this.loop.wake();
      }, GATHER_MS);
    });
    this.loop.start();
    return this;
  }

  async stop(): Promise<void> {
    this.stopListening?.();
    clearTimeout(this.gathering);
    await this.loop.stop();
  }

  /** Gives the committed events their positions. One that commits late simply gets a later position. */
  async takeFromOutbox(): Promise<number> {
    const [{ moved } = { moved: 0 }] = await this.db.transaction((tx) => {
      tx.send(oneWriter);
      return tx.query(moveToLog);
    });
    if (moved > 0) this.db.wakeups.ring(EVENTS_LOGGED);
    return moved;
  }

  after(cursor: string, limit: number, db: Queryable = this.db): Promise<StatusEvent[]> {
    return db.query(after, [cursor, limit]);
  }

  async newestCursor(): Promise<string> {
    return (await this.db.query(newest))[0]?.cursor ?? '0';
  }

  /** The cursor just before the oldest event that is still kept. */
  async oldestCursor(): Promise<string> {
    return (await this.db.query(oldest))[0]?.cursor ?? '0';
  }

  /** Only a hint. Returns the function that stops listening. */
  onLogged(listener: () => void): () => void {
    return this.db.wakeups.listen(EVENTS_LOGGED, listener);
  }
}
