import { createHash, hash } from 'node:crypto';
import { sql, toJson, type Database } from '@countersign/database';
import { FileRefusal, readPaymentFile, type FileEntry, type FileSummary } from '@countersign/iso20022';
import { CHUNK_SIZE } from '@countersign/saga';
import type { NewRun, SagaHost } from '@countersign/saga-host';
import { currentTrace } from '@countersign/telemetry';
import { v7 as uuid } from 'uuid';
import { AlreadyPaid } from './already-paid.js';
import { PAYMENT_FILE, type FileOrder } from './file-saga.js';

export interface Upload {
  initiator: string;
  bytes: AsyncIterable<Uint8Array> | Iterable<Uint8Array>;
  name?: string | undefined;
  /** Stands in for the message id that a CSV file lacks. */
  reference?: string | undefined;
  encoding?: string | undefined;
}

/** `run` is set if the file is new and accepted. */
export interface Received {
  id: string;
  replayed: boolean;
  run?: NewRun;
}

const begin = sql(`
  WITH abandoned AS (DELETE FROM payment_file WHERE state = 'receiving' AND received_at < now() - interval '1 day')
  INSERT INTO payment_file (id, initiator, name) VALUES ($1, $2, $3)`);
const stage = sql('INSERT INTO file_chunk (file_id, number, size, items) VALUES ($1, $2, $3, $4)');
const oneAtATime = sql('SELECT pg_advisory_xact_lock(hashtextextended($1, 1))');
const findEarlier = sql<{ id: string; digest: string }>(
  "SELECT id, digest FROM payment_file WHERE initiator = $1 AND identity = $2 AND state = 'accepted'",
);
const accept = sql(
  "UPDATE payment_file SET state = 'accepted', identity = $2, digest = $3, summary = $4 WHERE id = $1",
);
const refuse = sql(`
  WITH chunks AS (DELETE FROM file_chunk WHERE file_id = $1)
  UPDATE payment_file SET state = 'refused', summary = $2, refusal = $3 WHERE id = $1`);
const discard = sql("DELETE FROM payment_file WHERE id = $1 AND state = 'receiving'");

/**
 * Stores a file's payments as they arrive, and accepts or refuses it at its end, in one commit. Until then it has
 * no effect, so an upload that breaks off is simply sent again.
 */
export async function receiveFile(
  db: Database,
  host: SagaHost,
  upload: Upload,
  now: Date,
): Promise<Received> {
  const { initiator, name, reference } = upload;
  const id = uuid();
  const file = readPaymentFile(upload.bytes, upload.encoding);
  await db.query(begin, [id, initiator, name ?? null]);
  try {
    let alreadyPaid: AlreadyPaid | undefined;
    const content = await stageChunks(db, id, file, async (entries) => {
      if (file.summary.format !== 'csv' || reference !== undefined) return;
      (alreadyPaid ??= await AlreadyPaid.by(db, host, initiator, now)).lookAmong(entries);
    });
    const { summary } = file;
    const label = summary.messageId ?? reference;
    const identity = digestOf(label === undefined ? ['content', content] : ['label', label]);
    const digest = digestOf([identity, content]);

    return await db.transaction(async (tx) => {
      tx.send(oneAtATime, [identity]);
      const [earlier] = await tx.query(findEarlier, [initiator, identity]);
      if (earlier) {
        if (earlier.digest !== digest) throw reusedLabel(summary, earlier.id);
        tx.send(discard, [id]);
        return { id: earlier.id, replayed: true };
      }
      alreadyPaid?.refuseIfRepeated();
      const run = runOf(id, initiator, digest, { transactions: summary.transactions }, now);
      tx.send(accept, [id, identity, digest, toJson(summary)]);
      await host.runs.insertIn(tx, [run]);
      return { id, replayed: false, run };
    });
  } catch (error) {
    if (!(error instanceof FileRefusal)) {
      // If this fails too, a later upload removes it.
      await db.query(discard, [id]).catch(() => undefined);
      throw error;
    }
    await db.query(refuse, [id, toJson(file.summary), toJson(error.faults)]);
    return { id, replayed: false };
  }
}

/** Returns a digest of what the file means, which saving it in another way does not change. */
async function stageChunks(
  db: Database,
  id: string,
  file: AsyncIterable<FileEntry[]>,
  inspect: (entries: FileEntry[]) => Promise<void>,
): Promise<string> {
  const content = createHash('sha256');
  let chunks = 0;
  let writing: Promise<unknown> = Promise.resolve();
  for await (const entries of inChunks(file)) {
    await inspect(entries);
    content.update(JSON.stringify(entries.map(meaningOf)));
    // The next chunk is read while this one is written.
    await writing;
    writing = db.query(stage, [id, ++chunks, entries.length, JSON.stringify(entries)]);
    writing.catch(() => undefined);
  }
  await writing;
  return content.digest('hex');
}

async function* inChunks(file: AsyncIterable<FileEntry[]>): AsyncGenerator<FileEntry[]> {
  let held: FileEntry[] = [];
  for await (const entries of file) {
    held = held.concat(entries);
    while (held.length >= CHUNK_SIZE) yield held.splice(0, CHUNK_SIZE);
  }
  if (held.length > 0) yield held;
}

function meaningOf({ correlationId, executionDate, payment }: FileEntry): unknown[] {
  return [correlationId, executionDate, payment];
}

function digestOf(parts: string[]): string {
  return hash('sha256', JSON.stringify(parts));
}

function reusedLabel({ messageId }: FileSummary, earlierId: string): FileRefusal {
  const label = messageId === undefined ? 'reference' : 'message id';
  const message = `The file ${earlierId} has the same ${label}, but other payments. Give this one a new ${label}, and leave out what that one has paid.`;
  return new FileRefusal([{ reasonCode: 'DU01', message }]);
}

function runOf(
  correlationId: string,
  initiator: string,
  digest: string,
  input: FileOrder,
  now: Date,
): NewRun {
  const unset = { plan: null, askingStep: null, deadlineAt: null };
  const trace = currentTrace() ?? null;
  const alone = { batchId: null, batchPosition: null, startAt: null };
  return {
    correlationId,
    saga: PAYMENT_FILE,
    initiator,
    digest,
    input,
    createdAt: now,
    trace,
    ...unset,
    ...alone,
  };
}
