import { sql, type Database } from '@countersign/database';
import { BackgroundLoop } from '@countersign/runtime';
import { OUTBOX_TOPIC } from './outbox.js';
import type { Transport } from './transport.js';

const POLL_MS = 10_000;
const RESEND_BATCH = 5_000;
const ALL = '9223372036854775807';

const newest = sql<{ id: string | null }>('SELECT max(id) AS id FROM seam_in_flight');
const forget = sql('DELETE FROM seam_in_flight WHERE id <= $1');
const resend = sql<{ moved: number }>(`
  WITH oldest AS (
    DELETE FROM seam_in_flight
    WHERE id = ANY (ARRAY(SELECT id FROM seam_in_flight WHERE id <= $1 ORDER BY id LIMIT ${RESEND_BATCH} FOR UPDATE SKIP LOCKED))
    RETURNING id, correlation_id, envelope
  ), moved AS (
    INSERT INTO seam_outbox (correlation_id, envelope) SELECT correlation_id, envelope FROM oldest ORDER BY id RETURNING id
  ) SELECT count(*)::int AS moved FROM moved`);

/**
 * Keeps each message that a broker took until the other side has handled it. It sends those again when the
 * process starts, and when the transport has no broker, so nothing is lost with a broker's store or by leaving Kafka.
 */
export function watchInFlight(db: Database, transport: Transport): BackgroundLoop {
  let awaited: { upTo: string; handled: () => Promise<boolean> } | undefined;

  async function forgetHandled(mark: NonNullable<Transport['mark']>): Promise<undefined> {
    if (!awaited) {
      // A row is inserted after its send, so every row up to this one lies before a mark taken now.
      const upTo = (await db.query(newest))[0]?.id;
      if (!upTo) return;
      awaited = { upTo, handled: await mark() };
    }
    if (!(await awaited.handled())) return;
    await db.query(forget, [awaited.upTo]);
    awaited = undefined;
  }

  async function sendAgain(upTo = ALL): Promise<number | undefined> {
    if (!(await db.query(resend, [upTo]))[0]?.moved) return undefined;
    db.wakeups.ring(OUTBOX_TOPIC);
    return 0;
  }

  /** The newest of those that an earlier process left, until they have all been sent again. */
  let inherited: string | null | undefined;

  async function watch(mark: NonNullable<Transport['mark']>): Promise<number | undefined> {
    if (inherited === undefined) inherited = (await db.query(newest))[0]?.id ?? null;
    if (inherited !== null && (await sendAgain(inherited)) === 0) return 0;
    inherited = null;
    return forgetHandled(mark);
  }

  const mark = transport.mark?.bind(transport);
  return new BackgroundLoop({
    name: 'the watch on messages in flight',
    pollMs: POLL_MS,
    work: mark ? () => watch(mark) : () => sendAgain(),
  });
}
