import type { Caller } from '@countersign/auth';
import type { seam } from '@countersign/contracts';
import { sql, type Database, type Transaction } from '@countersign/database';
import { Refusal, isOutage } from '@countersign/runtime';
import { peekAtRecord } from '../messages/envelope.js';
import { causeOf, type Inbox } from './inbox.js';

export type ParkedState = 'parked' | 'replayed' | 'discarded';

/** `kind`, `correlationId` and `step` are what the record claims; it may be parked because it is forged. */
export interface ParkedMessage {
  id: string;
  state: ParkedState;
  cause: string;
  parkedAt: Date;
  kind?: string | undefined;
  correlationId?: string | undefined;
  step?: string | undefined;
}

export interface ParkedMessageDetail extends ParkedMessage {
  envelope?: seam.Envelope | undefined;
  recordBase64: string;
  audit: AuditEntry[];
}

interface AuditEntry {
  action: 'replayed' | 'replay-failed' | 'discarded';
  actor: string;
  note: string | null;
  at: Date;
}

type Row = Pick<ParkedMessage, 'id' | 'state' | 'cause' | 'parkedAt'> & { record: Buffer };

const SELECT = 'SELECT id, state, cause, parked_at AS "parkedAt", record FROM seam_parked';
const newestFirst = sql<Row>(
  `${SELECT} WHERE state = $1 AND ($2::bigint IS NULL OR id < $2) ORDER BY id DESC LIMIT $3`,
);
const find = sql<Row>(`${SELECT} WHERE id = $1`);
const lock = sql<Row>(`${SELECT} WHERE id = $1 FOR UPDATE`);
const setState = sql('UPDATE seam_parked SET state = $2 WHERE id = $1');
const audit = sql('INSERT INTO seam_parked_audit (parked_id, action, actor, note) VALUES ($1, $2, $3, $4)');
const auditOf = sql<AuditEntry>(
  'SELECT action, actor, note, at FROM seam_parked_audit WHERE parked_id = $1 ORDER BY id',
);

/** What an operator does with messages that could not be handled. Nothing is ever deleted. */
export class ParkedMessages {
  constructor(
    private readonly db: Database,
    private readonly inbox: Inbox,
  ) {}

  async list(page: {
    state: ParkedState;
    before?: string | undefined;
    limit: number;
  }): Promise<ParkedMessage[]> {
    return (await this.db.query(newestFirst, [page.state, page.before ?? null, page.limit])).map(summaryOf);
  }

  async read(id: string): Promise<ParkedMessageDetail> {
    const row = found(id, await this.db.query(find, [id]));
    return {
      ...summaryOf(row),
      envelope: peekAtRecord(row.record),
      recordBase64: row.record.toString('base64'),
      audit: await this.db.query(auditOf, [id]),
    };
  }

  /** Handles it as if it had just arrived, signature check included. If that fails again, it stays parked. */
  async replay(id: string, actor: Caller): Promise<ParkedMessageDetail> {
    const afterCommit = await this.db
      .contendedTransaction(async (tx) =>
        this.inbox.replay(tx, await this.end(tx, id, 'replayed', actor, null)),
      )
      .catch(async (error: unknown) => {
        if (error instanceof NotParked || isOutage(error)) throw error;
        const cause = causeOf(error);
        await this.db.query(audit, [id, 'replay-failed', actor.subject, cause]);
        throw new Refusal('conflict', `Message ${id} stays parked. ${cause}`);
      });
    await afterCommit();
    return this.read(id);
  }

  async discard(id: string, actor: Caller, reason: string): Promise<ParkedMessageDetail> {
    await this.db.transaction((tx) => this.end(tx, id, 'discarded', actor, reason));
    return this.read(id);
  }

  private async end(
    tx: Transaction,
    id: string,
    state: 'replayed' | 'discarded',
    actor: Caller,
    note: string | null,
  ): Promise<Buffer> {
    const row = found(id, await tx.query(lock, [id]));
    if (row.state !== 'parked') throw new NotParked('conflict', `Message ${id} was already ${row.state}.`);
    tx.send(setState, [id, state]);
    tx.send(audit, [id, state, actor.subject, note]);
    return row.record;
  }
}

class NotParked extends Refusal {}

function found(id: string, [row]: Row[]): Row {
  if (!row) throw new NotParked('not-found', `There is no parked message ${id}.`);
  return row;
}

function summaryOf({ record, ...row }: Row): ParkedMessage {
  const envelope = peekAtRecord(record);
  return {
    ...row,
    kind: envelope?.body?.$case,
    correlationId: envelope?.correlationId.slice(0, 200),
    step: envelope?.step.slice(0, 200),
  };
}
