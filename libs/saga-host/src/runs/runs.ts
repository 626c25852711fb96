import { gather, sql, toJson, type Database, type Queryable, type Transaction } from '@countersign/database';
import type { Ending } from '@countersign/saga';
import { LRUCache } from 'lru-cache';
import { EVENTS_WRITTEN } from '../events/event-log.js';
import { RUN_COLUMNS, justAccepted, type NewRun, type Run } from './run.js';

/** Each change of status writes its event in the same statement. */
const withEvent = (change: string, result: string) => `
  WITH run AS (${change} RETURNING run.*), event AS (
    INSERT INTO event_outbox (correlation_id, saga, initiator, status, reason)
    SELECT correlation_id, saga, initiator, status, reason FROM run
  ) SELECT ${result} FROM run`;

const insert = sql<{ id: string; position: number | null }>(
  withEvent(
    `INSERT INTO run (correlation_id, saga, initiator, digest, input, plan, asking_step, trace, deadline_at, created_at,
       batch_id, batch_position, start_at, in_chunk)
     SELECT *, "batchId" IS NOT NULL FROM json_to_recordset($1) r("correlationId" text, saga text, initiator text, digest text, input jsonb,
       plan jsonb, "askingStep" text, trace jsonb, "deadlineAt" timestamptz, "createdAt" timestamptz,
       "batchId" text, "batchPosition" integer, "startAt" timestamptz)
     ORDER BY 1, "batchPosition" ON CONFLICT DO NOTHING`,
    'correlation_id AS id, batch_position AS position',
  ),
);

// These take an object keyed by CorrelationID. A join with a list would be planned from the table's statistics, and
// when a file has outrun those, its time grows with the square of the list.
const end = sql<Run>(
  withEvent(
    `UPDATE run SET status = $2::jsonb -> correlation_id ->> 'status', reason = $2 -> correlation_id ->> 'reason',
       retryable = $2 -> correlation_id @> '{"retryable": true}', ended_at = now()
     WHERE correlation_id = ANY ($1) AND ended_at IS NULL
       AND ($3 OR NOT has_conversations AND asking_step IS NULL)`,
    RUN_COLUMNS,
  ),
);

const storeCauses = sql<{ id: string }>(`
  UPDATE run SET unwinding = $2::jsonb -> correlation_id
  WHERE correlation_id = ANY ($1) AND unwinding IS NULL AND NOT has_conversations
  RETURNING correlation_id AS id`);

const setStatus = sql(
  withEvent(
    'UPDATE run SET status = $2, status_at = now() WHERE correlation_id = $1 AND ended_at IS NULL',
    '1',
  ),
);
const find = sql<Run>(`SELECT ${RUN_COLUMNS} FROM run WHERE correlation_id = ANY ($1)`);
const cancelled = sql<{ id: string }>(
  'SELECT correlation_id AS id FROM run WHERE correlation_id = ANY ($1) AND cancel_requested_by IS NOT NULL',
);
const markTold = sql(
  "UPDATE run SET news_at = NULL WHERE correlation_id = $1 AND date_trunc('milliseconds', news_at) <= $2",
);
const page = (which: string) =>
  sql<Run>(
    `SELECT ${RUN_COLUMNS} FROM run WHERE correlation_id > $1 AND ${which} ORDER BY correlation_id LIMIT $2`,
  );
const pages = { all: page('true'), unfinished: page('ended_at IS NULL AND NOT in_chunk') };

interface Ended extends Ending {
  id: string;
}

/** The table of runs. Calls that arrive together share a statement. */
export class Runs {
  /** Saves each step a read. An entry may be stale, unless it has ended. */
  private readonly recent = new LRUCache<string, Run>({ max: 5_000 });

  constructor(private readonly db: Database) {}

  /** Resolves to undefined if the CorrelationID is taken. */
  readonly insert = gather(
    (run: NewRun) => run.correlationId,
    async (runs) => {
      const inserted = new Set((await this.db.query(insert, [toJson(runs)])).map(({ id }) => id));
      this.db.wakeups.ringHere(EVENTS_WRITTEN);
      return runs.map((run) =>
        inserted.has(run.correlationId) ? this.remember(justAccepted(run)) : undefined,
      );
    },
  );

  /** The short way to end a run that has nobody to tell. Resolves to undefined for any other, or if it has ended. */
  readonly endIfSilent = gather(
    ({ id }: Ended) => id,
    async (endings) => {
      const ended = await this.writeEndings(this.db, endings, false);
      for (const run of ended.values()) this.announce(run);
      return endings.map(({ id }) => ended.get(id));
    },
  );

  /** The short way to store why a run that has asked nobody must unwind. Resolves to false if that takes its lock. */
  readonly unwindIfSilent = gather(
    (unwinding: { id: string; cause: Ending }) => unwinding.id,
    async (causes) => {
      const stored = await this.db.query(storeCauses, keyed(causes.map(({ id, cause }) => [id, cause])));
      const ids = new Set(stored.map(({ id }) => id));
      return causes.map(({ id }) => ids.has(id));
    },
  );

  readonly isCancelled = gather(
    (correlationId: string) => correlationId,
    async (ids) => {
      const found = new Set((await this.db.query(cancelled, [ids])).map(({ id }) => id));
      return ids.map((id) => found.has(id));
    },
  );

  /** From the database, whatever this process remembers. */
  readonly read = gather(
    (correlationId: string) => correlationId,
    async (ids) => {
      const found = new Map(
        (await this.db.query(find, [ids])).map((run) => [run.correlationId, this.remember(run)]),
      );
      return ids.map((id) => found.get(id));
    },
  );

  /** As it stands now. */
  async find(correlationId: string): Promise<Run | undefined> {
    const known = this.recent.get(correlationId);
    return known?.endedAt ? known : this.read(correlationId);
  }

  /** The part that never changes, of a run that must exist. */
  async accepted<Input>(correlationId: string): Promise<NewRun<Input>> {
    const run = this.recent.get(correlationId) ?? (await this.read(correlationId));
    if (!run) throw new Error(`Expected a saga under the CorrelationID ${correlationId}, but found none.`);
    return run as NewRun<Input>;
  }

  page(which: keyof typeof pages, after: string, limit: number): Promise<Run[]> {
    return this.db.query(pages[which], [after, limit]);
  }

  /** Its workflow has been woken for the news that `run` shows, though not for any that came since. */
  async markTold({ correlationId, newsAt }: Run): Promise<void> {
    await this.db.query(markTold, [correlationId, newsAt]);
  }

  /** Calls `listener` when the run's status has changed. Only a hint: one from another process may be lost. */
  watch(correlationId: string, listener: () => void): () => void {
    return this.db.wakeups.listen(`run ${correlationId}`, listener);
  }

  /** Returns those that it inserted: the CorrelationID of any other is taken. */
  async insertIn(tx: Transaction, runs: NewRun[]): Promise<{ id: string; position: number | null }[]> {
    tx.afterCommit(() => this.db.wakeups.ringHere(EVENTS_WRITTEN));
    return tx.query(insert, [toJson(runs)]);
  }

  setStatus(tx: Transaction, run: Run, status: 'processing' | 'in_review'): void {
    if (run.status === status) return;
    tx.send(setStatus, [run.correlationId, status]);
    tx.afterCommit(() => this.announce({ ...run, status }));
  }

  /** Resolves to undefined if it has already ended. */
  async endIn(tx: Transaction, correlationId: string, ending: Ending): Promise<Run | undefined> {
    const ended = (await this.writeEndings(tx, [{ id: correlationId, ...ending }], true)).get(correlationId);
    if (ended) tx.afterCommit(() => this.announce(ended));
    return ended;
  }

  private async writeEndings(db: Queryable, endings: Ended[], any: boolean): Promise<Map<string, Run>> {
    const runs = await db.query(end, [...keyed(endings.map(({ id, ...ending }) => [id, ending])), any]);
    return new Map(runs.map((run) => [run.correlationId, run]));
  }

  private announce(run: Run): void {
    this.remember(run);
    const topic = `run ${run.correlationId}`;
    // Its caller is usually waiting in this very process, and then the others need not hear of it.
    if (!this.db.wakeups.ringHere(topic) && !run.inChunk) this.db.wakeups.ring(topic);
    this.db.wakeups.ringHere(EVENTS_WRITTEN);
  }

  remember(run: Run): Run {
    this.recent.set(run.correlationId, run);
    return run;
  }
}

function keyed(endings: [string, Ending][]): [ids: string[], json: string] {
  return [endings.map(([id]) => id), toJson(Object.fromEntries(endings))];
}
