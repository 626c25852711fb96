import { randomUUID } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import type { Caller } from '@countersign/auth';
import { sql, type Database } from '@countersign/database';
import { encodingName, writeStatusReport } from '@countersign/iso20022';
import { Capacity, Refusal, parseOrRefuse, plainText } from '@countersign/runtime';
import type { SagaHost } from '@countersign/saga-host';
import { z } from 'zod';
import { isStaff } from '../staff.js';
import type { Chunks } from './chunks.js';
import { readLines, type LineView } from './file-lines.js';
import { PAYMENT_FILE } from './file-saga.js';
import { viewFiles, type FileView } from './file-view.js';
import { receiveFile, type Upload } from './receive-file.js';

const UPLOADS_AT_ONCE = 8;
const ANSWER_WITHIN_MS = 2_000;
const LOOK_AGAIN_MS = 50;

const limit = (byDefault: number, most: number) =>
  z.coerce.number().int().min(1).max(most).default(byDefault);
export const uploadOptions = z.strictObject({
  name: plainText(255).optional(),
  reference: plainText(140).optional(),
  encoding: encodingName.optional(),
});
export const fileQuery = z.strictObject({ after: z.uuid().optional(), limit: limit(50, 200) });
export const lineQuery = z.strictObject({
  status: z
    .enum(['scheduled', 'processing', 'in_review', 'settled', 'rejected', 'cancelled', 'blocked'])
    .optional(),
  after: z.coerce.number().int().min(0).max(1e9).optional(),
  limit: limit(100, 1_000),
});

const page = (whose: string) =>
  sql<{ id: string }>(
    `SELECT id FROM payment_file WHERE id < $1 AND state <> 'receiving' ${whose} ORDER BY id DESC LIMIT $2`,
  );
const pages = { all: page(''), own: page('AND initiator = $3') };

/** What a caller does with a file of payments. */
export class PaymentFiles {
  private readonly uploads = new Capacity(UPLOADS_AT_ONCE, 'files arriving');

  constructor(
    private readonly db: Database,
    private readonly host: SagaHost,
    private readonly chunks: Chunks,
    private readonly bankBic: string | undefined,
    private readonly clock: () => Date,
  ) {}

  /** Answers once nothing in it is processing, or as it stands 2 s after its last byte. Safe to repeat. */
  async send(
    caller: Caller,
    bytes: Upload['bytes'],
    options: unknown,
  ): Promise<FileView & { replayed?: true }> {
    const upload = { ...parseOrRefuse(uploadOptions, options), initiator: caller.subject, bytes };
    const { id, replayed, run } = await this.uploads.run(() =>
      receiveFile(this.db, this.host, upload, this.clock()),
    );
    if (run) this.host.sagas.launch(run);
    return { ...(await this.whenQuiet(caller, id)), ...(replayed && { replayed }) };
  }

  /** One that the caller may not see is not found. */
  async read(caller: Caller, id: string): Promise<FileView> {
    const [file] = z.uuid().safeParse(id).success
      ? await viewFiles(this.db, this.host, [id], this.clock())
      : [];
    if (file && (file.initiator === caller.subject || isStaff(caller))) return file;
    throw new Refusal('not-found', 'There is no file with that id, or it is not yours to see.');
  }

  /** Newest first. */
  async list(caller: Caller, query: unknown): Promise<{ items: FileView[]; next?: string | undefined }> {
    const { after = '~', limit } = parseOrRefuse(fileQuery, query);
    const rows = await (isStaff(caller)
      ? this.db.query(pages.all, [after, limit + 1])
      : this.db.query(pages.own, [after, limit + 1, caller.subject]));
    const ids = rows.slice(0, limit).map(({ id }) => id);
    const items = await viewFiles(this.db, this.host, ids, this.clock());
    return { items, next: rows.length > limit ? ids.at(-1) : undefined };
  }

  async lines(
    caller: Caller,
    id: string,
    query: unknown,
  ): Promise<{ items: LineView[]; next?: number | undefined }> {
    const { limit, ...selection } = parseOrRefuse(lineQuery, query);
    await this.read(caller, id);
    const found: LineView[] = [];
    for await (const lines of readLines(this.db, this.host, id, selection, this.clock())) {
      if (found.push(...lines) > limit) break;
    }
    const items = found.slice(0, limit);
    return { items, next: found.length > limit ? items.at(-1)?.position : undefined };
  }

  /** A pain.002, in pieces. */
  async report(caller: Caller, id: string): Promise<AsyncIterable<string>> {
    const file = await this.read(caller, id);
    const now = this.clock();
    const { problems: faults, counts } = file;
    return writeStatusReport(
      {
        id: randomUUID(),
        createdAt: now,
        bankBic: this.bankBic,
        original: file,
        faults,
        counts,
      },
      readLines(this.db, this.host, id, {}, now),
    );
  }

  /** Asks for each payment that has not ended to be cancelled. */
  async cancel(caller: Caller, id: string): Promise<FileView> {
    const file = await this.read(caller, id);
    if (file.status === 'refused') return file;
    await this.host.sagas.cancel(PAYMENT_FILE, caller, id, 0);
    await this.chunks.cancelLeavers(id, caller.subject);
    return this.whenQuiet(caller, id);
  }

  private async whenQuiet(caller: Caller, id: string): Promise<FileView> {
    const giveUpAt = performance.now() + ANSWER_WITHIN_MS;
    for (;;) {
      const file = await this.read(caller, id);
      if (file.status !== 'processing' || performance.now() > giveUpAt) return file;
      await setTimeout(LOOK_AGAIN_MS);
    }
  }
}
