import type { screening } from '@countersign/contracts';
import { sql, type Queryable } from '@countersign/database';
import { Refusal } from '@countersign/runtime';
import type { Members } from './difference.js';

/** A version without its entries. */
export interface StoredVersion extends screening.WatchlistVersion {
  digest: string;
  baseVersion?: number;
  confirmedAt: Date;
}

const SELECT = `
  SELECT source, version, state, digest, entries, base_version AS "baseVersion", difference,
    held_because AS "heldBecause", published_on AS "publishedOn", loaded_by AS "loadedBy", loaded_at AS "loadedAt",
    confirmed_at AS "confirmedAt", decided_by AS "decidedBy", decided_at AS "decidedAt", reason
  FROM watchlist`;

const current = sql<StoredVersion>(
  `${SELECT} WHERE state IN ('in-force', 'waiting') ORDER BY source, version`,
);
const history = sql<StoredVersion>(
  `${SELECT} WHERE source = $1 AND version <= $2 ORDER BY version DESC LIMIT $3`,
);
const members = sql<{ members: Record<string, string> }>(
  'SELECT members FROM watchlist WHERE source = $1 AND version = $2',
);
const entries = sql<{ version: string; entry: screening.WatchlistEntry }>(
  'SELECT entry_version AS version, entry FROM watchlist_entry WHERE entry_version = ANY ($1)',
);

/** Those that are in force, and those that wait. */
export async function currentVersions(db: Queryable): Promise<StoredVersion[]> {
  return (await db.query(current)).map(withoutNulls);
}

/** Newest first. */
export async function versionsOf(
  db: Queryable,
  source: string,
  limit: number,
  newest = 2 ** 31 - 1,
): Promise<StoredVersion[]> {
  return (await db.query(history, [source, newest, limit])).map(withoutNulls);
}

export async function requireVersion(db: Queryable, source: string, version: number): Promise<StoredVersion> {
  const [found] = await versionsOf(db, source, 1, version);
  if (found?.version === version) return found;
  throw new Refusal('not-found', `The list ${source} has no version ${version}.`);
}

/** None for no version. */
export async function membersOf(
  db: Queryable,
  source: string,
  version: number | undefined,
): Promise<Members> {
  const [row] = version === undefined ? [] : await db.query(members, [source, version]);
  return new Map(Object.entries(row?.members ?? {}));
}

/** By their versions. */
export async function entriesAt(
  db: Queryable,
  versions: Iterable<string>,
): Promise<Map<string, screening.WatchlistEntry>> {
  const rows = await db.query(entries, [[...versions]]);
  return new Map(rows.map(({ version, entry }) => [version, entry]));
}

export function shown({ digest, baseVersion, ...version }: StoredVersion): screening.WatchlistVersion {
  return version;
}

/** A field that is not set is left out, as it is over the wire. */
export function withoutNulls<Row extends object>(row: Row): Row {
  return Object.fromEntries(Object.entries(row).filter(([, value]) => value !== null)) as Row;
}
