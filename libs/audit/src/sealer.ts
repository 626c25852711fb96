import { setTimeout as sleep } from 'node:timers/promises';
import { sql, type Database } from '@countersign/database';
import { log } from '@countersign/runtime';
import { CHECKPOINT_COLUMNS, fingerprintOf, statementOf, witnessOf, type Checkpoint } from './checkpoint.js';
import { NO_HASH, type Head } from './entry.js';
import type { AuditKeys } from './keys.js';

const ENTRIES_PER_CHECKPOINT = 5_000;
const WRITERS_POLL_MS = 20;
const LOG_EVERY_MS = 60_000;

const newest = sql<Checkpoint>(
  `SELECT ${CHECKPOINT_COLUMNS} FROM audit_checkpoints ORDER BY number DESC LIMIT 1`,
);
const signatureOf = sql<{ signature: Buffer }>('SELECT signature FROM audit_checkpoints WHERE number = $1');

const waiting = sql<{ upTo: number | null; entries: number }>(`
  SELECT max(position)::float8 AS "upTo", count(*)::int AS entries
  FROM (SELECT position FROM audit_entries WHERE position > $1 ORDER BY position LIMIT ${ENTRIES_PER_CHECKPOINT}) next`);

/** A transaction holds this lock from before it draws a position until it has ended. Writers all share it. */
const writers = sql<{ id: string }>(`
  SELECT virtualtransaction AS id FROM pg_locks
  WHERE relation = 'audit_entries'::regclass AND mode = 'RowExclusiveLock'
    AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`);

const headsIn = sql<Head>(`
  SELECT DISTINCT ON (chain) chain, seq, hash
  FROM (SELECT chain, seq, hash FROM audit_entries WHERE position > $1 AND position <= $2 OFFSET 0) grown
  ORDER BY chain, seq DESC`);

const insert = sql<object>(
  'INSERT INTO audit_checkpoints VALUES ($1, $2, $3, $4, $5, $6, $7, $8) ON CONFLICT DO NOTHING RETURNING 1',
);

/** Signs checkpoints, and makes no writer wait. Nodes may do so together: the first to write a number has it. */
export class Sealer {
  /** The newest checkpoint that this node has seen. It is out of the database's reach. */
  known: Checkpoint | undefined;
  private loggedAt = 0;

  constructor(
    private readonly db: Database,
    private readonly keys: AuditKeys,
    private readonly now: () => number,
  ) {}

  /** Returns whether more entries may be waiting. */
  async seal(stopped?: AbortSignal): Promise<boolean> {
    // Seals overlap. Taken before the query, this is no newer than what the query finds, unless that was cut back.
    const { known } = this;
    const [stored] = await this.db.query(newest);
    // Going on from what was removed makes the removal show for good, to every node.
    const lost = known !== undefined && (await this.isLost(known));
    const last = lost ? known : stored;
    if (last) this.remember(last);
    const after = last?.upTo ?? 0;
    const [next] = await this.db.query(waiting, [after]);
    if (!next?.upTo && !lost) return false;
    if (!(await this.writersEnd(stopped))) return false;

    const upTo = next?.upTo ?? after;
    const heads = await this.db.query(headsIn, [after, upTo]);
    const content = {
      number: Math.max(last?.number ?? 0, stored?.number ?? 0) + 1,
      at: new Date(this.now()),
      upTo,
      previous: last ? fingerprintOf(last) : NO_HASH,
      chains: heads.map(({ chain }) => chain),
      seqs: heads.map(({ seq }) => seq),
      hashes: heads.map(({ hash }) => hash),
    };
    const won = await this.write({ ...content, signature: this.keys.sign(statementOf(content)) });
    return !won || next?.entries === ENTRIES_PER_CHECKPOINT;
  }

  /** Never goes back, so that a slow seal cannot make the node forget what a quicker one saw. */
  private remember(checkpoint: Checkpoint): void {
    if (checkpoint.number > (this.known?.number ?? 0)) this.known = checkpoint;
  }

  private async isLost(checkpoint: Checkpoint): Promise<boolean> {
    const [row] = await this.db.query(signatureOf, [checkpoint.number]);
    if (row?.signature.equals(checkpoint.signature)) return false;
    log.error(
      { checkpoint: witnessOf(checkpoint), alert: 'audit-trail' },
      'a checkpoint has left the audit trail',
    );
    return true;
  }

  /** Waits out whoever may hold a lower position that is not yet visible. Returns false if it was stopped first. */
  private async writersEnd(stopped: AbortSignal | undefined): Promise<boolean> {
    const list = async () => new Set((await this.db.query(writers)).map(({ id }) => id));
    let busy = [...(await list())];
    while (busy.length > 0 && !stopped?.aborted) {
      await sleep(WRITERS_POLL_MS);
      const still = await list();
      busy = busy.filter((id) => still.has(id));
    }
    return busy.length === 0;
  }

  private async write(checkpoint: Checkpoint): Promise<boolean> {
    const { number, at, upTo, previous, signature, chains, seqs, hashes } = checkpoint;
    const won = await this.db.query(insert, [number, at, upTo, previous, signature, chains, seqs, hashes]);
    if (won.length === 0) return false;
    this.remember(checkpoint);
    if (at.getTime() - this.loggedAt >= LOG_EVERY_MS) {
      this.loggedAt = at.getTime();
      log.info({ checkpoint: witnessOf(checkpoint) }, 'signed an audit checkpoint');
    }
    return true;
  }
}
