import { rowWrite, sql, type Database, type Queryable, type Transaction } from '@countersign/database';
import { BackgroundLoop, Refusal, log } from '@countersign/runtime';
import pLimit from 'p-limit';
import type { z } from 'zod';
import { witnessOf } from './checkpoint.js';
import { NO_HASH, chainOf, hashOf, type Act, type AuditEvent, type Head } from './entry.js';
import type { Evidence } from './evidence.js';
import type { AuditKeys } from './keys.js';
import { proofOf, readChain, readPage, type Chain, type entryQuery } from './reading.js';
import { Sealer } from './sealer.js';
import { summaryOf } from './summary.js';
import { verify, type Owner, type Verification } from './verify.js';

export interface AuditOptions {
  /** Has `AUDIT_TABLES`. */
  db: Database;
  keys: AuditKeys;
  now?: () => number;
  owner?: Owner;
}

const SEAL_EVERY_MS = 1_000;
const SEAL_PATIENCE_MS = 10_000;
const MAX_SUBJECT = 300;

const INSERT = 'INSERT INTO audit_entries (chain, seq, at, subject, actor, events, hash, tag)';
const insert = rowWrite(
  `${INSERT} VALUES ($1, $2, $3, $4, $5, $6, $7, $8)`,
  `${INSERT} SELECT * FROM unnest($1::uuid[], $2::int[], $3::timestamptz[], $4::text[], $5::text[], $6::json[], $7::bytea[], $8::bigint[])`,
);
const lockChain = sql("SELECT pg_advisory_xact_lock(hashtextextended('countersign audit ' || $1, 0))");
const headOf = sql<Head>(
  'SELECT chain, seq, hash FROM audit_entries WHERE chain = $1 ORDER BY seq DESC LIMIT 1',
);

/** Who did what. Each subject has a hash chain of its own, so writers wait only for others on the same subject. */
export class AuditTrail {
  private readonly sealer: Sealer;
  private readonly sealing: BackgroundLoop;
  private readonly stopping = new AbortController();
  private readonly oneVerification = pLimit(1);
  private readonly now: () => number;

  constructor(private readonly options: AuditOptions) {
    this.now = options.now ?? Date.now;
    this.sealer = new Sealer(options.db, options.keys, this.now);
    this.sealing = new BackgroundLoop({
      name: 'signing audit checkpoints',
      pollMs: SEAL_EVERY_MS,
      work: async () => ((await this.sealer.seal(this.stopping.signal)) ? 0 : undefined),
    });
  }

  /** Signs a checkpoint each second in which anything happened, until `stop`. */
  startSealing(): void {
    this.sealing.start();
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    await this.sealing.stop();
  }

  /** Covers all that has been committed, unless a writer that is stuck holds it up. */
  async seal(): Promise<void> {
    const impatience = AbortSignal.timeout(SEAL_PATIENCE_MS);
    while (!impatience.aborted && (await this.sealer.seal(impatience)));
  }

  /** For an owner that keeps a chain's head under a lock that it holds anyway. It costs no round trip. */
  append(tx: Transaction, head: Head, { at, actor, events }: Act, subject: string | null = null): Head {
    const { chain } = head;
    const entry = {
      chain,
      seq: head.seq + 1,
      at: new Date(at),
      subject,
      actor,
      events: JSON.stringify(events),
    };
    const hash = hashOf(head.hash, entry);
    tx.send(insert, [
      chain,
      entry.seq,
      entry.at,
      subject,
      actor,
      entry.events,
      hash,
      this.options.keys.tag(hash),
    ]);
    return { chain, seq: entry.seq, hash };
  }

  /** Adds to the chain of a subject such as `accounts/ID`, in the transaction of the act. Returns the entry's `seq`. */
  async record(
    tx: Transaction,
    about: string,
    actor: string | null,
    ...events: AuditEvent[]
  ): Promise<number> {
    const subject = about.slice(0, MAX_SUBJECT).replace(/[\p{Cc}\p{Cs}]/gu, '?');
    const chain = chainOf(subject);
    tx.send(lockChain, [chain]);
    const [head = { chain, seq: 0, hash: NO_HASH }] = await tx.query(headOf, [chain]);
    return this.append(tx, head, { at: this.now(), actor, events }, subject).seq;
  }

  /** In a transaction of its own: for what was refused and rolled back, or is done in another database. */
  recordApart(subject: string, actor: string | null, event: AuditEvent): Promise<number> {
    return this.options.db.transaction((tx) => this.record(tx, subject, actor, event));
  }

  /**
   * For an act that cannot share a transaction with the trail. It is recorded before it begins, so nothing is done
   * unrecorded, and how it ended is a second entry.
   */
  async around<Result>(
    subject: string,
    actor: string,
    event: AuditEvent,
    act: () => Promise<Result>,
  ): Promise<Result> {
    const entry = await this.recordApart(subject, actor, event);
    const ended = (outcome: AuditEvent) =>
      this.recordApart(subject, actor, { ...outcome, entry }).catch((err: unknown) =>
        log.error({ err, entry }, 'the outcome of an act could not be recorded'),
      );
    try {
      const result = await act();
      await ended({ type: 'done', answer: summaryOf(result) });
      return result;
    } catch (error) {
      await ended(
        error instanceof Refusal ? { type: 'refused', refusal: error.message } : { type: 'failed' },
      );
      throw error;
    }
  }

  /** A chain's entries, and any break that shows without the checkpoints. */
  chain(chain: string, db: Queryable = this.options.db): Promise<Chain> {
    return readChain(db, this.options.keys, chain);
  }

  /** Call `seal` first, or the newest entries have no proof. */
  async evidence(chain: string, db: Queryable = this.options.db): Promise<Evidence> {
    const read = await this.chain(chain, db);
    return { ...read, proof: await proofOf(db, this.options.keys, read) };
  }

  async page(query: z.output<typeof entryQuery>): ReturnType<typeof readPage> {
    const { db, owner } = this.options;
    const page = await readPage(db, query);
    const subjects = await owner?.subjectsOf(
      db,
      page.items.map(({ chain }) => chain),
    );
    for (const entry of page.items) entry.subject ??= subjects?.get(entry.chain) ?? null;
    return page;
  }

  /** `witnesses` are from earlier verifications or the log. This node adds the newest checkpoint that it has seen. */
  verify(witnesses: string[] = []): Promise<Verification> {
    const { db, keys, owner } = this.options;
    return this.oneVerification(() => {
      const { known } = this.sealer;
      return db.snapshot((tx) =>
        verify(tx, keys, known ? [...witnesses, witnessOf(known)] : witnesses, owner),
      );
    });
  }
}
