import type { screening } from '@countersign/contracts';
import { sql, toJson, type Database, type Queryable } from '@countersign/database';
import { digestOf } from '@countersign/domain-kit';
import { Matcher, type Watchlist } from './matching/matcher.js';

/** Which lists a verdict rests on, such as `demo@3 ofac@12`. Null while there is none. */
const versionsInForce = sql<{ versions: string | null }>(`
  SELECT string_agg(source || '@' || version, ' ' ORDER BY source) AS versions
  FROM (SELECT source, max(version) AS version FROM watchlist GROUP BY source) newest`);

const listsAt = sql<Watchlist>(`
  SELECT source, version, entries FROM watchlist WHERE source || '@' || version = ANY (string_to_array($1, ' '))`);

const newest = sql<{ version: number; digest: string }>(
  'SELECT version, digest FROM watchlist WHERE source = $1 ORDER BY version DESC LIMIT 1',
);
const insert = sql(
  'INSERT INTO watchlist (source, version, digest, entries, loaded_by) VALUES ($1, $2, $3, $4, $5)',
);

export interface ListsInForce {
  versions: string;
  matcher: Matcher;
}

export class Watchlists {
  private indexed: ListsInForce | undefined;

  constructor(private readonly db: Database) {}

  /** Asks the database each time, so no node ever screens against a list that has been replaced. */
  async inForce(tx: Queryable): Promise<ListsInForce | undefined> {
    const versions = (await tx.query(versionsInForce))[0]?.versions;
    if (!versions) return undefined;
    if (this.indexed?.versions !== versions) {
      this.indexed = { versions, matcher: new Matcher(await tx.query(listsAt, [versions])) };
    }
    return this.indexed;
  }

  /** Returns the version in force afterwards. */
  replace({ source, entries, actor }: screening.UpdateWatchlistRequest): Promise<number> {
    const digest = digestOf(entries);
    return this.db.contendedTransaction(async (tx) => {
      const [current] = await tx.query(newest, [source]);
      if (current?.digest === digest) return current.version;
      const version = (current?.version ?? 0) + 1;
      tx.send(insert, [source, version, digest, toJson(entries), actor]);
      return version;
    });
  }
}
