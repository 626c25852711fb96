import { sql, type Database, type Transaction } from '@countersign/database';
import { startSpan } from '@countersign/telemetry';
import { encodeEnvelope } from '../messages/envelope.js';
import { spanAttributesOf, type SeamMessage } from '../messages/message.js';

export const OUTBOX_TOPIC = 'seam-outbox';

const insert = sql('INSERT INTO seam_outbox (correlation_id, envelope) VALUES ($1, $2)');

export class Outbox {
  constructor(private readonly db: Database) {}

  /** The message is sent, at least once, if and only if `tx` commits. */
  add(tx: Transaction, message: SeamMessage): void {
    const span = startSpan(`send ${message.body.$case}`, {
      kind: 'producer',
      parent: message.trace,
      attributes: spanAttributesOf(message),
    });
    const trace = span?.context() ?? message.trace;
    tx.send(insert, [message.correlationId, encodeEnvelope({ ...message, trace })]);
    tx.afterCommit(() => {
      span?.end();
      this.db.wakeups.ring(OUTBOX_TOPIC);
    });
  }
}
