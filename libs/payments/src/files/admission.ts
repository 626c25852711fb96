import { sql, type Database } from '@countersign/database';
import type { FileEntry, Problem } from '@countersign/iso20022';
import { Refusal, isOutage } from '@countersign/runtime';
import {
  acceptRun,
  requestOf,
  type NewRun,
  type SagaDefinition,
  type SagaHost,
} from '@countersign/saga-host';
import { DateTime } from 'luxon';
import type { Line } from './line.js';

interface Staged {
  number: number;
  items: string;
  initiator: string;
  digest: string;
}

const unadmitted = sql<{ number: number }>(
  'SELECT number FROM file_chunk WHERE file_id = $1 AND items IS NOT NULL ORDER BY number',
);
const staged = sql<Staged>(`
  SELECT number, items, initiator, digest FROM file_chunk JOIN payment_file ON id = file_id
  WHERE file_id = $1 AND number = $2 AND items IS NOT NULL`);
const lock = sql(
  'SELECT FROM file_chunk WHERE file_id = $1 AND number = $2 AND items IS NOT NULL FOR UPDATE',
);
const admit = sql(
  'UPDATE file_chunk SET items = NULL, lines = $3, not_admitted = $4, due_at = $5 WHERE file_id = $1 AND number = $2',
);

const REASONS_BY_FIELD: Record<string, string> = {
  debtorAccount: 'AG01',
  creditorAccount: 'AC03',
  creditorAgent: 'RC04',
};
const DUPLICATE: Problem = {
  reasonCode: 'AM05',
  message: 'A payment under this CorrelationID has been sent before.',
};

/** Gives each payment of a file a row like a single payment's, under the same rules, or a reason why it gets none. */
export class Admission {
  constructor(
    private readonly db: Database,
    private readonly host: SagaHost,
    private readonly payment: SagaDefinition,
    private readonly timeZone: string,
    private readonly clock: () => Date,
  ) {}

  /** In order, so that of two payments under one CorrelationID the first is made. A repeat does what is left. */
  async admitFile(fileId: string, signal?: AbortSignal): Promise<void> {
    let writing = Promise.resolve();
    for (const { number } of await this.db.query(unadmitted, [fileId])) {
      const [chunk] = await this.db.query(staged, [fileId, number]);
      if (!chunk) continue;
      const entries = JSON.parse(chunk.items) as FileEntry[];
      const judge = this.judge(fileId, chunk);
      const judged = await Promise.all(entries.map(judge));
      // The next chunk is judged while this one is written.
      await writing;
      signal?.throwIfAborted();
      writing = this.write(fileId, number, judged);
      writing.catch(() => undefined);
    }
    await writing;
  }

  private judge(
    batchId: string,
    { initiator, digest }: Staged,
  ): (entry: FileEntry) => Promise<[Line, NewRun?]> {
    const now = this.clock();
    const starter = { caller: { subject: initiator, roles: [] } };
    // The reader has already checked each payment's fields.
    const definition = { ...this.payment, parse: (sent: unknown) => sent };
    const days = new Map<string, Date>();
    const startOf = (day: string) => {
      const start = days.get(day) ?? DateTime.fromISO(day, { zone: this.timeZone }).toJSDate();
      days.set(day, start);
      return start > now ? start : null;
    };

    return async ({ payment, ...line }) => {
      if (!payment) return [line];
      const { amount } = payment;
      // Not made of the file's id: if a colleague sends the same file, its payments are duplicates.
      const correlationId = line.correlationId ?? `${digest.slice(0, 24)}-${line.position}`;
      try {
        const run = await acceptRun(requestOf(definition, starter, { correlationId }, payment), now);
        const startAt = line.executionDate === undefined ? null : startOf(line.executionDate);
        return [
          { ...line, correlationId, amount },
          { ...run, batchId, batchPosition: line.position, startAt },
        ];
      } catch (error) {
        if (!(error instanceof Refusal) || isOutage(error)) throw error;
        const reasonCode = REASONS_BY_FIELD[error.problems[0]?.field ?? ''] ?? 'CH16';
        return [{ ...line, amount, problem: { reasonCode, message: error.message } }];
      }
    };
  }

  private write(fileId: string, number: number, judged: [Line, NewRun?][]): Promise<void> {
    return this.db.transaction(async (tx) => {
      if ((await tx.query(lock, [fileId, number])).length === 0) return;
      const runs = judged.flatMap(([, run]) => run ?? []);
      const inserted = new Set((await this.host.runs.insertIn(tx, runs)).map(({ position }) => position));
      const lines = judged.map(([line, run]) =>
        run && !inserted.has(line.position) ? { ...line, problem: DUPLICATE } : line,
      );
      const dueMs = runs.reduce((first, run) => Math.min(first, +(run.startAt ?? run.createdAt)), Infinity);
      const dueAt = inserted.size > 0 ? new Date(dueMs) : null;
      tx.send(admit, [fileId, number, JSON.stringify(lines), lines.length - inserted.size, dueAt]);
    });
  }
}
