import { sql, type Database } from '@countersign/database';
import { BackgroundLoop } from '@countersign/runtime';
import { PAYMENT } from '../orders/payment-saga.js';

/** Each band of latency ends this many times later than the one before, so a percentile is at most 10% too high. */
export const BAND_RATIO = 1.1;
export const UNTIMED = -1;

const EVENTS_AT_ONCE = 20_000;
const REST_MS = 30_000;
const KEPT = '8 days';

const lockCursor = sql<{ position: string }>('SELECT position FROM payment_tally_cursor FOR UPDATE');
const count = sql<{ events: number }>(`
  WITH events AS (
    SELECT * FROM event WHERE position > $1 AND position <= $1 + ${EVENTS_AT_ONCE}
  ), counted AS (
    INSERT INTO payment_tally AS tally
    SELECT date_trunc('minute', at, 'UTC'), status, (
      SELECT CASE WHEN batch_id IS NOT NULL OR has_conversations THEN ${UNTIMED}
        ELSE ceil(ln(greatest(1, date_part('epoch', ended_at - created_at) * 1000)) / ln(${BAND_RATIO}::float8)) END
      FROM run WHERE run.correlation_id = events.correlation_id COLLATE "C"
    ), count(*)
    FROM events WHERE saga = '${PAYMENT}' AND status NOT IN ('processing', 'in_review') GROUP BY 1, 2, 3
    ON CONFLICT (minute, status, latency_band) DO UPDATE SET payments = tally.payments + excluded.payments
  ), forgotten AS (
    DELETE FROM payment_tally WHERE minute < (SELECT min(at) FROM events) - interval '${KEPT}'
  )
  UPDATE payment_tally_cursor SET position = position + new.events
  FROM (SELECT count(*)::int AS events FROM events) new WHERE new.events > 0 RETURNING new.events`);

/**
 * Counts the next stretch of the event log, whose positions have no gaps, and says whether it has reached the end.
 * Each ending is counted once, however many processes do this, and no payment's own commit pays for it.
 */
export function tallyEndings(db: Database): Promise<boolean> {
  return db.transaction(async (tx) => {
    const [cursor] = await tx.query(lockCursor);
    const [counted] = await tx.query(count, [cursor?.position ?? 0]);
    return (counted?.events ?? 0) < EVENTS_AT_ONCE;
  });
}

export function tallier(db: Database): BackgroundLoop {
  return new BackgroundLoop({
    name: 'the tally of payments',
    pollMs: REST_MS,
    work: async () => ((await tallyEndings(db)) ? undefined : 0),
  });
}
