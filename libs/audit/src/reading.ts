import type { Queryable } from '@countersign/database';
import { plainText } from '@countersign/runtime';
import { z } from 'zod';
import { ChainWalk, type Break } from './chain-walk.js';
import { CHECKPOINT_COLUMNS, statementOf, type Checkpoint } from './checkpoint.js';
import { ENTRY_COLUMNS, chainOf, type AuditEvent, type StoredEntry } from './entry.js';
import type { AuditKeys } from './keys.js';

/** Serialising `events` again gives the text that was hashed. */
export type ReadEntry = Omit<StoredEntry, 'events' | 'hash' | 'tag'> & { events: AuditEvent[]; hash: string };

export interface Chain {
  entries: ReadEntry[];
  breaks: Break[];
}

/** Shows, to anybody who trusts one of the keys, that a chain had these entries by the checkpoint's time. */
export interface Proof {
  statement: string;
  signature: string;
  publicKeys: string[];
}

export const entryQuery = z.strictObject({
  before: z.coerce.number().int().min(1).default(Number.MAX_SAFE_INTEGER),
  limit: z.coerce.number().int().min(1).max(200).default(50),
  actor: plainText(255).optional(),
  subject: plainText(1_000).optional(),
  /** Leaves out what jobs and messages did. */
  byPeople: z.stringbool().default(false),
});

/** No index serves `actor`, since every command would pay for it. So a page looks this far back, and no further. */
const POSITIONS_PER_PAGE = 200_000;

export async function readChain(db: Queryable, keys: AuditKeys, chain: string): Promise<Chain> {
  const stored = await db.query<StoredEntry>(
    `SELECT ${ENTRY_COLUMNS} FROM audit_entries WHERE chain = $1 ORDER BY seq`,
    [chain],
  );
  const breaks: Break[] = [];
  const walk = new ChainWalk(chain, keys, (found) => breaks.push(found));
  for (const entry of stored) walk.entry(entry);
  return { entries: stored.map(readable), breaks };
}

/** Null until a checkpoint has reached the chain's last entry. */
export async function proofOf(db: Queryable, keys: AuditKeys, { entries }: Chain): Promise<Proof | null> {
  const [checkpoint] = await db.query<Checkpoint>(
    `SELECT ${CHECKPOINT_COLUMNS} FROM audit_checkpoints WHERE up_to >= $1 ORDER BY up_to, number LIMIT 1`,
    [entries.at(-1)?.position ?? null],
  );
  if (!checkpoint) return null;
  const signature = checkpoint.signature.toString('base64');
  return { statement: statementOf(checkpoint), signature, publicKeys: keys.publicKeys };
}

/** Newest first. `next` is the `before` of the next page, which may exist even after an empty one. */
export async function readPage(
  db: Queryable,
  { before, limit, actor, subject, byPeople }: z.output<typeof entryQuery>,
): Promise<{ items: ReadEntry[]; next: number | null }> {
  const [newest] = await db.query<{ top: number | null }>(
    'SELECT max(position)::float8 AS top FROM audit_entries WHERE position < $1',
    [before],
  );
  const floor = subject ? 0 : Math.max(0, (newest?.top ?? 0) - POSITIONS_PER_PAGE);
  const rows = await db.query<StoredEntry>(
    `SELECT ${ENTRY_COLUMNS} FROM audit_entries e
     WHERE position < $1 AND position > $2 AND ($3::text IS NULL OR actor = $3) AND ($4::uuid IS NULL OR chain = $4)
       AND (actor IS NOT NULL OR NOT $5)
     ORDER BY e.position DESC LIMIT $6`,
    [before, floor, actor ?? null, subject ? chainOf(subject) : null, byPeople, limit + 1],
  );
  const items = rows.slice(0, limit).map(readable);
  if (rows.length > limit) return { items, next: items.at(-1)?.position ?? null };
  return { items, next: floor > 0 ? floor + 1 : null };
}

function readable({ tag, events, hash, ...entry }: StoredEntry): ReadEntry {
  return { ...entry, events: JSON.parse(events) as AuditEvent[], hash: hash.toString('hex') };
}
