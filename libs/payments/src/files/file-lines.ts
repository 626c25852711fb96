import { sql, type Database } from '@countersign/database';
import type { FileEntry, ReportedPayment, ReportedStatus } from '@countersign/iso20022';
import { chunkOf } from '@countersign/saga';
import type { MemberStatus, SagaHost } from '@countersign/saga-host';
import { REASONS } from '../reasons.js';
import type { Line } from './line.js';

/** One entry of a file as it stands now, whether or not it became a payment. */
export interface LineView extends ReportedPayment {
  where: string;
}

export interface LineSelection {
  /** A position. */
  after?: number | undefined;
  status?: ReportedStatus | undefined;
}

/** A chunk that has ended whole, with none of the wanted status, is passed over unread. */
const nextChunk = sql<{ number: number; items: string | null; lines: string | null }>(`
  SELECT number, items, lines FROM file_chunk
  WHERE file_id = $1 AND number >= $2 AND ($3::text IS NULL OR ended ? $3 OR ($3 = 'rejected' AND not_admitted > 0)
    OR size > not_admitted + (SELECT coalesce(sum(value::int), 0) FROM jsonb_each_text(ended)))
  ORDER BY number LIMIT 1`);

/** In the file's order, a chunk at a time. */
export async function* readLines(
  db: Database,
  { members }: SagaHost,
  fileId: string,
  { after = 0, status }: LineSelection,
  now: Date,
): AsyncGenerator<LineView[]> {
  for (let from = chunkOf(after + 1); ;) {
    const [chunk] = await db.query(nextChunk, [fileId, from, status ?? null]);
    if (!chunk) return;
    from = chunk.number + 1;
    const runs = await members.statuses({ correlationId: fileId, chunk: chunk.number });
    const byPosition = new Map(runs.map((run) => [run.position, run]));
    yield (JSON.parse(chunk.lines ?? chunk.items ?? '') as (Line & Partial<FileEntry>)[])
      .map(({ payment, ...line }) =>
        viewOf({ amount: payment?.amount, ...line }, byPosition.get(line.position), now),
      )
      .filter((line) => line.position > after && (status === undefined || line.status === status));
  }
}

function viewOf({ problem, ...line }: Line, run: MemberStatus | undefined, now: Date): LineView {
  if (problem) return { ...line, status: 'rejected', ...problem };
  if (!run) return { ...line, status: 'processing' };
  const { correlationId, status, reason, startAt, endedAt } = run;
  return {
    ...line,
    correlationId,
    status: !endedAt && startAt && startAt > now ? 'scheduled' : (status as ReportedStatus),
    reasonCode: reason ?? undefined,
    message: REASONS[reason ?? ''],
  };
}
