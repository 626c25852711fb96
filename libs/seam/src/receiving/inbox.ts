import { createHash } from 'node:crypto';
import { sql, type Database, type Transaction } from '@countersign/database';
import { failureCode, isOutage, log } from '@countersign/runtime';
import { annotate, counter, traced } from '@countersign/telemetry';
import pLimit from 'p-limit';
import { Alerts } from '../operations/alerts.js';
import { openRecord } from '../messages/envelope.js';
import type { Keyring } from '../messages/keyring.js';
import {
  Unhandleable,
  spanAttributesOf,
  type SeamHandler,
  type SeamMessage,
  type Side,
} from '../messages/message.js';

/** Leaves most of the pool to people's requests while a backlog drains. */
const CONVERSATIONS_AT_ONCE = 4;
/** A failure that is neither an outage nor a known cause is tried this often before it counts as a defect. */
const ATTEMPTS = 3;

/** Returns no row for a message that was handled before, or that waits for an operator. */
const recordMessage = sql<{ message_id: string }>(`
  INSERT INTO seam_inbox (message_id)
  SELECT $1 WHERE NOT EXISTS (SELECT FROM seam_parked WHERE digest = $2 AND state <> 'replayed')
  ON CONFLICT DO NOTHING RETURNING message_id`);

const insertParked = sql<{ id: string }>(
  'INSERT INTO seam_parked (digest, record, cause) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING RETURNING id',
);

const handled = counter('seam_messages', 'Seam messages that this process handled, repeats aside.', ['kind']);

type Opened = ReturnType<typeof openRecord>;

/** Where records arrive, by either transport. */
export class Inbox {
  private readonly limit = pLimit(CONVERSATIONS_AT_ONCE);

  constructor(
    private readonly db: Database,
    private readonly keys: Keyring,
    private readonly side: Side,
    private readonly handler: SeamHandler,
  ) {}

  /** Resolves once each record is handled or parked, and may be acknowledged. Rejects on an outage. */
  async receive(records: readonly Uint8Array[]): Promise<void> {
    const byCorrelationId = new Map<string, [Uint8Array, Opened][]>();
    for (const record of records) {
      const message = await this.openOrPark(record);
      if (message) byCorrelationId.getOrInsert(message.correlationId, []).push([record, message]);
    }

    let outage: { error: unknown } | undefined;
    await this.limit.map(byCorrelationId.values(), async (inOrder) => {
      for (const [record, message] of inOrder) {
        if (!outage)
          await inItsTrace(message, () => this.handleOrPark(record, message)).catch(
            (error: unknown) => (outage ??= { error }),
          );
      }
    });
    if (outage) throw outage.error;
  }

  /** For an operator's replay: handles a record in `tx`, and returns what must follow the commit. */
  async replay(tx: Transaction, record: Uint8Array): Promise<() => Promise<void> | undefined> {
    const message = openRecord(record, this.keys, this.side);
    await inItsTrace(message, () => this.applyOnce(tx, record, message));
    return () => this.handler.afterCommit?.(message);
  }

  private async openOrPark(record: Uint8Array): Promise<Opened | undefined> {
    try {
      return openRecord(record, this.keys, this.side);
    } catch (error) {
      await this.park(record, error);
      return undefined;
    }
  }

  private async handleOrPark(record: Uint8Array, message: Opened): Promise<void> {
    for (let attempt = 1; ; attempt++) {
      try {
        await this.db.contendedTransaction((tx) => this.applyOnce(tx, record, message));
        break;
      } catch (error) {
        if (isOutage(error)) throw error;
        if (error instanceof Unhandleable || attempt === ATTEMPTS) return this.park(record, error, message);
      }
    }
    await this.handler.afterCommit?.(message);
  }

  private async applyOnce(tx: Transaction, record: Uint8Array, message: Opened): Promise<void> {
    const [fresh] = await tx.query(recordMessage, [message.messageId, digestOf(record)]);
    if (fresh) await this.handler.apply(tx, message);
    if (fresh) tx.afterCommit(() => reportHandled(message));
  }

  private park(record: Uint8Array, error: unknown, message?: SeamMessage): Promise<void> {
    const cause = causeOf(error, message?.correlationId);
    annotate({ 'countersign.parked': true });
    return this.db.transaction(async (tx) => {
      const [parked] = await tx.query(insertParked, [digestOf(record), Buffer.from(record), cause]);
      if (!parked) return;
      await new Alerts(this.db).raise(tx, {
        kind: 'message-parked',
        correlationId: message?.correlationId,
        step: message?.step,
        detail: `Message ${parked.id} was parked. ${cause}`,
      });
    });
  }
}

/** Why a message could not be handled, fit to store and to show. */
export function causeOf(error: unknown, correlationId?: string): string {
  if (error instanceof Unhandleable) return error.message.replaceAll('\0', '').slice(0, 1_000);
  log.error({ err: error, correlationId }, 'a seam message could not be handled');
  return `Handling it failed with ${failureCode(error)}; the log of the service has more.`;
}

function reportHandled({ correlationId, step, body }: SeamMessage): void {
  handled.inc({ kind: body.$case });
  log.info({ correlationId, step, kind: body.$case }, 'handled a seam message');
}

function inItsTrace(message: SeamMessage, work: () => Promise<void>): Promise<void> {
  const options = { kind: 'consumer', parent: message.trace, attributes: spanAttributesOf(message) } as const;
  return traced(`handle ${message.body.$case}`, options, work);
}

function digestOf(record: Uint8Array): Buffer {
  return createHash('sha256').update(record).digest();
}
