import { createHash } from 'node:crypto';
import { sql, type Database, type Transaction } from '@countersign/database';
import { failureCode, isOutage, log } from '@countersign/runtime';
import { annotate, counter } from '@countersign/telemetry';
import pLimit from 'p-limit';
import { Alerts } from '../operations/alerts.js';
import { openRecord } from '../messages/envelope.js';
import type { Keyring } from '../messages/keyring.js';
import {
  Unhandleable,
  inItsTrace,
  type SeamHandler,
  type SeamMessage,
  type Side,
} from '../messages/message.js';

/** Leaves most of the pool to people's requests while a backlog drains. */
const CONVERSATIONS_AT_ONCE = 4;
const MESSAGES_TOGETHER = 50;
/** A failure that is neither an outage nor a known cause is tried this often before it counts as a defect. */
const ATTEMPTS = 3;

/** Returns no row for a message that was handled before, or that waits for an operator. */
const recordMessages = sql<{ message_id: string }>(`
  INSERT INTO seam_inbox (message_id)
  SELECT id FROM unnest($1::uuid[], $2::bytea[]) sent (id, digest)
  WHERE NOT EXISTS (SELECT FROM seam_parked WHERE digest = sent.digest AND state <> 'replayed' OFFSET 0) ORDER BY id
  ON CONFLICT DO NOTHING RETURNING message_id`);

const insertParked = sql<{ id: string }>(
  'INSERT INTO seam_parked (digest, record, cause) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING RETURNING id',
);

const handled = counter('seam_messages', 'Seam messages that this process handled, repeats aside.', ['kind']);

type Opened = ReturnType<typeof openRecord>;
type Arrival = [record: Uint8Array, message: Opened];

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
    const byCorrelationId = new Map<string, Arrival[]>();
    for (const record of records) {
      const message = await this.openOrPark(record);
      if (message) byCorrelationId.getOrInsert(message.correlationId, []).push([record, message]);
    }

    const conversations = [...byCorrelationId.values()];
    const done = await this.handleTogether(conversations.flatMap((inOrder) => inOrder.slice(0, 1)));

    let outage: { error: unknown } | undefined;
    await this.limit.map(conversations, async (inOrder) => {
      for (const [record, message] of inOrder) {
        if (outage) return;
        try {
          if (done.has(message)) await this.handler.afterCommit?.(message);
          else await inItsTrace(message, () => this.handleOrPark(record, message));
        } catch (error) {
          outage ??= { error };
        }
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

  /** Returns those that it committed. Whatever kept the others from it shows again when each is handled alone. */
  private async handleTogether(arrivals: Arrival[]): Promise<Set<Opened>> {
    const { together } = this.handler;
    const accepted = arrivals.filter(([, message]) => together?.accepts(message));
    const done = new Set<Opened>();
    if (!together || accepted.length < 2) return done;

    const groups = Map.groupBy(accepted, (_, at) => Math.floor(at / MESSAGES_TOGETHER));
    await this.limit.map(groups.values(), async (group) => {
      try {
        await this.db.transaction(async (tx) => together.apply(tx, await recordFresh(tx, group)));
        for (const [, message] of group) done.add(message);
      } catch (error) {
        log.debug({ cause: failureCode(error) }, 'seam messages could not share a transaction');
      }
    });
    return done;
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
    const [fresh] = await recordFresh(tx, [[record, message]]);
    if (fresh) await this.handler.apply(tx, message);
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

/** Records the messages' ids, and returns the messages that are still to be applied. */
async function recordFresh(tx: Transaction, arrivals: Arrival[]): Promise<Opened[]> {
  const messages = arrivals.map(([, message]) => message);
  const rows = await tx.query(recordMessages, [
    messages.map(({ messageId }) => messageId),
    arrivals.map(([record]) => digestOf(record)),
  ]);
  const ids = new Set(rows.map((row) => row.message_id));
  const fresh = messages.filter(({ messageId }) => ids.delete(messageId.toLowerCase()));
  tx.afterCommit(() => fresh.forEach(reportHandled));
  return fresh;
}

function reportHandled({ correlationId, step, body }: SeamMessage): void {
  handled.inc({ kind: body.$case });
  log.info({ correlationId, step, kind: body.$case }, 'handled a seam message');
}

function digestOf(record: Uint8Array): Buffer {
  return createHash('sha256').update(record).digest();
}
