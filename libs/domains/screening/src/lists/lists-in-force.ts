import type { screening } from '@countersign/contracts';
import type { Queryable } from '@countersign/database';
import { digestOf } from '@countersign/domain-kit';
import { Matcher, type ListedEntry } from '../matching/matcher.js';
import type { ScreeningSettings } from '../settings.js';
import { currentVersions, entriesAt, membersOf, type StoredVersion } from './stored-lists.js';

export interface IndexedLists {
  /** Which lists a verdict rests on, such as `ofac-sdn@12 un@3`. */
  versions: string;
  matcher: Matcher;
  /** While there is any, no payment may be screened. */
  problems: screening.ListProblem[];
}

interface Index {
  key: string;
  matcher: Promise<Matcher>;
}

/** The lists that payments are screened against, indexed in this process's memory. */
export class ListsInForce {
  private current: Index | undefined;
  private next: Index | undefined;

  constructor(
    private readonly settings: ScreeningSettings,
    private readonly clock: () => Date,
  ) {}

  /** Asks the database each time, so no node ever screens against a list that has been replaced. */
  async get(db: Queryable): Promise<IndexedLists> {
    const lists = inForce(await currentVersions(db));
    this.current = this.indexOf(db, lists);
    if (this.next === this.current) this.next = undefined;
    return {
      versions: lists.map(({ source, version }) => `${source}@${version}`).join(' '),
      problems: this.problemsOf(lists),
      matcher: await this.current.matcher,
    };
  }

  /** Without asking the database, so it may have been replaced. */
  async lastUsed(): Promise<Matcher | undefined> {
    return this.current?.matcher.catch(() => undefined);
  }

  /** Indexes what a transaction is about to put in force. Until it commits, payments go on with the old lists. */
  async prepare(tx: Queryable): Promise<void> {
    this.next = this.indexOf(tx, inForce(await currentVersions(tx)));
    await this.next.matcher;
  }

  problemsOf(versions: StoredVersion[]): screening.ListProblem[] {
    const { REQUIRED_WATCHLISTS: required, WATCHLIST_MAX_AGE_MS: maxAgeMs } = this.settings;
    const lists = inForce(versions);
    if (lists.length === 0 && required.length === 0) return [{ source: '', problem: 'missing' }];
    return required.flatMap((source) => {
      const list = lists.find((candidate) => candidate.source === source);
      if (!list) return { source, problem: 'missing' };
      return this.clock().getTime() - list.confirmedAt.getTime() > maxAgeMs
        ? { source, problem: 'stale' }
        : [];
    });
  }

  private indexOf(db: Queryable, lists: StoredVersion[]): Index {
    // With the digests, since an import that was rolled back leaves its version's number to another.
    const key = lists.map(({ source, version, digest }) => `${source}@${version}:${digest}`).join(' ');
    const known = [this.current, this.next].find((index) => index?.key === key);
    if (known) return known;
    const index = { key, matcher: load(db, lists) };
    index.matcher.catch(() => (index.key = 'failed'));
    return index;
  }
}

function inForce(versions: StoredVersion[]): StoredVersion[] {
  return versions.filter(({ state }) => state === 'in-force');
}

async function load(db: Queryable, lists: StoredVersion[]): Promise<Matcher> {
  const listed: ListedEntry[] = [];
  for (const { source, version: listVersion } of lists) {
    const members = await membersOf(db, source, listVersion);
    const entries = await entriesAt(db, members.values());
    for (const [id, entryVersion] of members) {
      const entry = entries.get(entryVersion);
      if (!entry) throw new Error(`Expected the entry ${id} of ${source}@${listVersion}, but found none.`);
      listed.push({ source, listVersion, entryVersion, entry });
    }
  }
  return Matcher.of(listed);
}

/** A matcher over lists that are in no database, by which the rules can be measured. */
export function indexEntries(
  lists: { source: string; entries: screening.WatchlistEntry[] }[],
): Promise<Matcher> {
  return Matcher.of(
    lists.flatMap(({ source, entries }) =>
      entries.map((entry) => ({ source, listVersion: 1, entryVersion: digestOf(entry), entry })),
    ),
  );
}
