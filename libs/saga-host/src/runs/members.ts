import { sql, type Database, type Queryable } from '@countersign/database';
import { CHUNK_SIZE, type ChunkKey } from '@countersign/saga';
import { RUN_COLUMNS, type Run } from './run.js';
import type { Runs } from './runs.js';

export interface ChunkTally {
  /** By status, those that ended in the chunk. */
  ended: Record<string, number>;
  /** When the next of the others is due, or null if none is left. */
  dueAt: Date | null;
}

export type MemberStatus = Pick<Run, 'correlationId' | 'status' | 'reason' | 'startAt' | 'endedAt'> & {
  position: number;
};

const IN_RANGE = `batch_id = $1 AND batch_position BETWEEN ($2 - 1) * ${CHUNK_SIZE} + 1 AND $2 * ${CHUNK_SIZE}`;
const TO_RUN = `${IN_RANGE} AND in_chunk AND ended_at IS NULL`;

const due = sql<Run>(`
  SELECT ${RUN_COLUMNS} FROM run
  WHERE ${TO_RUN} AND (start_at IS NULL OR start_at <= $3 OR cancel_requested_by IS NOT NULL) ORDER BY batch_position`);
const cancel = sql(`UPDATE run SET cancel_requested_by = $3 WHERE ${TO_RUN} AND cancel_requested_by IS NULL`);
const leave = sql<Run>(
  `UPDATE run SET in_chunk = false, status_at = now() WHERE correlation_id = ANY ($1) AND ended_at IS NULL RETURNING ${RUN_COLUMNS}`,
);
const tally = sql<{ status: string; ended: boolean; count: number; dueAt: Date }>(`
  SELECT status, ended_at IS NOT NULL AS ended, count(*)::int,
    min(CASE WHEN cancel_requested_by IS NULL AND start_at IS NOT NULL THEN start_at ELSE created_at END) AS "dueAt"
  FROM run WHERE ${IN_RANGE} AND in_chunk GROUP BY 1, 2`);
const statuses = sql<MemberStatus>(`
  SELECT batch_position AS position, correlation_id AS "correlationId", status, reason, start_at AS "startAt", ended_at AS "endedAt"
  FROM run WHERE ${IN_RANGE}`);
const leavers = sql<{ batchId: string; status: string; count: number }>(
  'SELECT batch_id AS "batchId", status, count(*)::int FROM run WHERE batch_id = ANY ($1) AND NOT in_chunk GROUP BY 1, 2',
);
const uncancelledLeavers = sql<Run>(`
  SELECT ${RUN_COLUMNS} FROM run
  WHERE batch_id = $1 AND NOT in_chunk AND ended_at IS NULL AND cancel_requested_by IS NULL`);

/** The runs that came in a batch, a chunk at a time. */
export class Members {
  constructor(
    private readonly db: Database,
    private readonly runs: Runs,
  ) {}

  /** In order. One that is cancelled is due at once. */
  async due({ correlationId, chunk }: ChunkKey, now: Date): Promise<string[]> {
    const runs = await this.db.query(due, [correlationId, chunk, now]);
    return runs.map((run) => this.runs.remember(run).correlationId);
  }

  /** Those still in the chunk have asked nobody, so there is nothing to withdraw. */
  async cancel({ correlationId, chunk }: ChunkKey, actor: string): Promise<void> {
    await this.db.query(cancel, [correlationId, chunk, actor]);
  }

  /** From now on each needs a workflow of its own, and the sweeper sees to it that it has one. */
  leave(correlationIds: string[]): Promise<Run[]> {
    return this.db.query(leave, [correlationIds]);
  }

  async tally(db: Queryable, { correlationId, chunk }: ChunkKey): Promise<ChunkTally> {
    const rows = await db.query(tally, [correlationId, chunk]);
    return {
      ended: Object.fromEntries(rows.filter((row) => row.ended).map(({ status, count }) => [status, count])),
      dueAt: rows.find((row) => !row.ended)?.dueAt ?? null,
    };
  }

  statuses({ correlationId, chunk }: ChunkKey): Promise<MemberStatus[]> {
    return this.db.query(statuses, [correlationId, chunk]);
  }

  countLeavers(
    db: Queryable,
    batchIds: string[],
  ): Promise<{ batchId: string; status: string; count: number }[]> {
    return db.query(leavers, [batchIds]);
  }

  uncancelledLeavers(batchId: string): Promise<Run[]> {
    return this.db.query(uncancelledLeavers, [batchId]);
  }
}
