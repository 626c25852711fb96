import { sql, type Queryable } from '@countersign/database';
import { BackgroundLoop } from '@countersign/runtime';

export interface EventRetention {
  days: number;
  /** Whether the log is copied to Kafka. */
  published: boolean;
}

const BATCH = 10_000;
const HOUR_MS = 3_600_000;

// The newest event always stays, since the next position is counted from it.
const forgetOldest = sql<{ forgotten: number }>(`
  WITH oldest AS (SELECT position, at FROM event ORDER BY position LIMIT ${BATCH}), gone AS (
    DELETE FROM event WHERE position < least(
      (SELECT min(position) FROM oldest WHERE at >= now() - make_interval(days => $1)),
      (SELECT max(position) + 1 FROM oldest),
      (SELECT max(position) FROM event),
      (SELECT position + 1 FROM payment_tally_cursor),
      (SELECT published + 1 FROM event_publisher WHERE $2))
    RETURNING 1
  ) SELECT count(*)::int AS forgotten FROM gone`);

/** Shortens the event log from its old end, so it never has a gap, and only by what has been tallied and published. */
export async function forgetOldEvents(db: Queryable, { days, published }: EventRetention): Promise<number> {
  return (await db.query(forgetOldest, [days, published]))[0]?.forgotten ?? 0;
}

export function eventForgetter(db: Queryable, retention: EventRetention): BackgroundLoop {
  return new BackgroundLoop({
    name: 'forgetting old events',
    pollMs: HOUR_MS,
    work: async () => ((await forgetOldEvents(db, retention)) === BATCH ? 100 : undefined),
  });
}
