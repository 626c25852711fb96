import { sql, type Database } from '@countersign/database';
import { FileRefusal, type FileEntry } from '@countersign/iso20022';
import { digestOfRequest, type SagaHost } from '@countersign/saga-host';
import { readLines, type LineView } from './file-lines.js';
import { viewFiles } from './file-view.js';

const FILES = 20;
const PAYMENTS_OF_EACH = 50;

const recent = sql<{ id: string }>(`
  SELECT id FROM payment_file
  WHERE initiator = $1 AND state = 'accepted' AND summary ->> 'format' = 'csv' AND received_at > now() - interval '7 days'
  ORDER BY id DESC LIMIT ${FILES}`);

/**
 * The first payments that were made of each recent CSV file in which others were rejected. Its sender may well mend
 * those and send the whole again, and nothing else in a CSV file says that it is the same one.
 */
export class AlreadyPaid {
  private readonly wanted: Set<string>;
  private readonly found = new Set<string>();

  private constructor(private readonly samples: { fileId: string; keys: string[] }[]) {
    this.wanted = new Set(samples.flatMap(({ keys }) => keys));
  }

  static async by(db: Database, host: SagaHost, initiator: string, now: Date): Promise<AlreadyPaid> {
    const ids = (await db.query(recent, [initiator])).map(({ id }) => id);
    const samples = [];
    for (const { id, counts, transactions } of await viewFiles(db, host, ids, now)) {
      if (counts.rejected === 0 || counts.rejected + counts.cancelled === transactions) continue;
      const made = await firstMade(readLines(db, host, id, {}, now));
      const runs = await Promise.all(made.map(({ correlationId = '' }) => host.runs.find(correlationId)));
      // A payment that has yet to be admitted has no row.
      const keys = runs.flatMap((run, at) => (run ? keyOf(run.digest, made[at]?.executionDate) : []));
      samples.push({ fileId: id, keys });
    }
    return new AlreadyPaid(samples);
  }

  /** A row with a CorrelationID of its own is paid once in any case. */
  lookAmong(entries: FileEntry[]): void {
    if (this.wanted.size === 0) return;
    for (const { payment, correlationId, executionDate } of entries) {
      if (!payment || correlationId !== undefined) continue;
      const key = keyOf(digestOfRequest(payment), executionDate);
      if (this.wanted.has(key)) this.found.add(key);
    }
  }

  /** Throws if most of an earlier file's sample has come up again. */
  refuseIfRepeated(): void {
    const repeated = this.samples.find(
      ({ keys }) => 2 * keys.filter((key) => this.found.has(key)).length > keys.length,
    );
    if (!repeated) return;
    const message = `It repeats payments that the file ${repeated.fileId} has made. Send only the rows that were rejected there; or, to pay them all again, give this file a reference.`;
    throw new FileRefusal([{ reasonCode: 'DU01', message }]);
  }
}

async function firstMade(chunks: AsyncIterable<LineView[]>): Promise<LineView[]> {
  const made: LineView[] = [];
  for await (const lines of chunks) {
    made.push(...lines.filter(({ status }) => status !== 'rejected' && status !== 'cancelled'));
    if (made.length >= PAYMENTS_OF_EACH) break;
  }
  return made.slice(0, PAYMENTS_OF_EACH);
}

function keyOf(digest: string, executionDate = ''): string {
  return `${digest} ${executionDate}`;
}
