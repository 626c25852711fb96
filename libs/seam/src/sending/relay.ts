import { sql, type Database } from '@countersign/database';
import { BackgroundLoop } from '@countersign/runtime';
import type { Keyring } from '../messages/keyring.js';
import { OUTBOX_TOPIC } from './outbox.js';
import type { SeamRecord, Transport } from './transport.js';

const BATCH_ROWS = 200;
/** A Kafka broker refuses a batch of more than 1 MiB by default. */
const BATCH_BYTES = 900 * 1024;
const POLL_MS = 5_000;

/** No cursor: a row that commits late is simply still there. */
const takeOldest = sql<{ id: string; correlation_id: string; envelope: Buffer }>(`
  WITH oldest AS (
    SELECT id, octet_length(envelope) + 256 AS bytes FROM seam_outbox ORDER BY id LIMIT ${BATCH_ROWS} FOR UPDATE SKIP LOCKED
  ), taken AS (
    DELETE FROM seam_outbox WHERE id = ANY (ARRAY(
      SELECT id FROM (SELECT id, sum(bytes) OVER (ORDER BY id) AS so_far FROM oldest) sized WHERE so_far <= ${BATCH_BYTES}))
    RETURNING id, correlation_id, envelope
  ) SELECT * FROM taken ORDER BY id`);

const keepInFlight = sql(
  'INSERT INTO seam_in_flight (correlation_id, envelope) SELECT * FROM unnest($1::text[], $2::bytea[])',
);

/** Signs and sends what is in the outbox. Any number of nodes may run one. */
export class Relay {
  private readonly loop = new BackgroundLoop({
    name: 'the seam relay',
    pollMs: POLL_MS,
    work: async () => ((await this.relayBatch()) > 0 ? 0 : undefined),
  });
  private stopListening: (() => void) | undefined;

  constructor(
    private readonly db: Database,
    private readonly keys: Keyring,
    private readonly transport: Transport,
  ) {}

  start(): void {
    this.stopListening = this.db.wakeups.listen(OUTBOX_TOPIC, () => this.loop.wake());
    this.loop.start();
  }

  async stop(): Promise<void> {
    this.stopListening?.();
    await this.loop.stop();
  }

  /**
   * Returns how many messages went. The send happens inside the transaction that deletes them: only other relays
   * want these locks, and they skip them. Unlike a lease, the locks end the moment that this process dies.
   */
  relayBatch(): Promise<number> {
    return this.db.transaction(async (tx) => {
      const rows = await tx.query(takeOldest);
      if (rows.length === 0) return 0;
      const records = rows.map((row): SeamRecord => ({
        key: row.correlation_id,
        value: this.keys.seal(row.envelope),
      }));
      await this.transport.send(records);
      if (this.transport.mark) {
        tx.send(keepInFlight, [records.map(({ key }) => key), rows.map(({ envelope }) => envelope)]);
      }
      return rows.length;
    });
  }
}
