import { sql, type Database } from '@countersign/database';
import type { FileSummary, Problem, ReportedStatus } from '@countersign/iso20022';
import { workflowIdOf } from '@countersign/saga';
import type { SagaHost } from '@countersign/saga-host';
import { PAYMENT_FILE } from './file-saga.js';

export type Counts = Record<ReportedStatus, number>;

export interface FileView extends FileSummary {
  id: string;
  name?: string | undefined;
  initiator: string;
  receivedAt: Date;
  status: 'refused' | 'processing' | 'scheduled' | 'in_review' | 'completed';
  /** Why it was refused. */
  problems: Problem[];
  /** How many of its payments have been checked against the accounts, and can be looked up. */
  checked: number;
  counts: Counts;
  /** When its next payments are due, while it is `scheduled`. */
  scheduledFor?: Date | undefined;
  cancelRequested?: true | undefined;
  workflowId?: string | undefined;
}

interface Row {
  id: string;
  name: string | null;
  initiator: string;
  receivedAt: Date;
  summary: FileSummary;
  refusal: Problem[] | null;
  cancelled: boolean | null;
  checked: number;
  notAdmitted: number;
  ended: Partial<Counts>[];
  dueAt: Date | null;
}

const rows = sql<Row>(`
  SELECT id, name, f.initiator, received_at AS "receivedAt", summary, refusal, cancel_requested_by IS NOT NULL AS cancelled, c.*
  FROM payment_file f LEFT JOIN run ON correlation_id = id, LATERAL (
    SELECT coalesce(sum(size) FILTER (WHERE items IS NULL), 0)::int AS checked, coalesce(sum(not_admitted), 0)::int AS "notAdmitted",
      coalesce(jsonb_agg(ended), '[]') AS ended, min(due_at) AS "dueAt"
    FROM file_chunk WHERE file_id = id) c
  WHERE id = ANY ($1) AND state <> 'receiving' ORDER BY id DESC`);

/** Newest first. It reads a row for each chunk, and only those payments that have left theirs. */
export async function viewFiles(
  db: Database,
  { members }: SagaHost,
  ids: string[],
  now: Date,
): Promise<FileView[]> {
  const [files, leavers] = await db.snapshot((tx) => {
    tx.send('SET LOCAL enable_seqscan = off');
    return Promise.all([tx.query(rows, [ids]), members.countLeavers(tx, ids)]);
  });
  return files.map((file) => {
    const own = leavers.filter(({ batchId }) => batchId === file.id);
    return viewOf(file, Object.fromEntries(own.map(({ status, count }) => [status, count])), now);
  });
}

function viewOf(file: Row, leavers: Partial<Counts>, now: Date): FileView {
  const { id, initiator, receivedAt, summary, refusal, checked, dueAt } = file;
  const counts = {
    scheduled: 0,
    processing: 0,
    in_review: 0,
    settled: 0,
    rejected: 0,
    cancelled: 0,
    blocked: 0,
  };
  let inChunks = refusal ? 0 : summary.transactions;
  for (const part of [...file.ended, leavers, { rejected: file.notAdmitted }]) {
    for (const [status, count] of Object.entries(part)) {
      counts[status as ReportedStatus] += count;
      inChunks -= count;
    }
  }
  const waits = checked === summary.transactions && !file.cancelled && dueAt !== null && dueAt > now;
  counts[waits ? 'scheduled' : 'processing'] += inChunks;
  const unfinished = (['processing', 'scheduled', 'in_review'] as const).find((status) => counts[status] > 0);

  return {
    id,
    name: file.name ?? undefined,
    status: refusal ? 'refused' : (unfinished ?? 'completed'),
    initiator,
    receivedAt,
    ...summary,
    problems: refusal ?? [],
    checked,
    counts,
    scheduledFor: waits && inChunks > 0 ? dueAt : undefined,
    cancelRequested: file.cancelled || undefined,
    workflowId: refusal ? undefined : workflowIdOf(PAYMENT_FILE, id),
  };
}
