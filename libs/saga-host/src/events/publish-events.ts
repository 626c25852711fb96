import { sagas } from '@countersign/contracts';
import { sql, type Database } from '@countersign/database';
import { BackgroundLoop } from '@countersign/runtime';
import type { SeamRecord } from '@countersign/seam';
import type { EventLog } from './event-log.js';

const BATCH = 2_000;

const takeTurn = sql<{ published: string }>('SELECT published FROM event_publisher FOR UPDATE SKIP LOCKED');
const advance = sql('UPDATE event_publisher SET published = $1');

/** Copies the log to a broker, in order and at least once, from one node at a time. Returns what stops it. */
export function publishEvents(
  db: Database,
  events: EventLog,
  send: (records: SeamRecord[]) => Promise<void>,
): () => Promise<void> {
  const loop = new BackgroundLoop({
    name: 'the event publisher',
    pollMs: 5_000,
    work: () =>
      db.transaction(async (tx) => {
        const [turn] = await tx.query(takeTurn);
        const batch = turn ? await events.after(turn.published, BATCH, tx) : [];
        const last = batch.at(-1);
        if (!last) return undefined;
        await send(
          batch.map((event) => ({
            key: event.correlationId,
            value: sagas.StatusEvent.encode({ ...event, reason: event.reason ?? undefined }).finish(),
          })),
        );
        tx.send(advance, [last.cursor]);
        return 0;
      }),
  }).start();
  const stopListening = events.onLogged(() => loop.wake());
  return () => {
    stopListening();
    return loop.stop();
  };
}
