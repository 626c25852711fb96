import type { screening } from '@countersign/contracts';
import { sql, toJson, type Database, type Transaction } from '@countersign/database';
import { digestOf } from '@countersign/domain-kit';
import { Refusal } from '@countersign/runtime';
import type { z } from 'zod';
import { compareLists, idsThatWere, type ListContent } from './difference.js';
import type { ListsInForce } from './lists-in-force.js';
import type { differenceQuery, watchlistQuery } from './requests.js';
import { currentVersions, entriesAt, membersOf, requireVersion, shown, versionsOf } from './stored-lists.js';

/** One change at a time, of any source, so that the index that each prepares is the one that will be needed. */
const lockLists = sql(`SELECT pg_advisory_xact_lock('watchlist'::regclass::oid::bigint)`);

const insertEntries = sql(`
  INSERT INTO watchlist_entry SELECT * FROM json_to_recordset($1) e(version text, entry jsonb) ON CONFLICT DO NOTHING`);
const insertVersion = sql(`
  INSERT INTO watchlist (source, version, state, digest, members, entries, base_version, difference, held_because,
    published_on, loaded_by, loaded_at, confirmed_at)
  VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $12)`);
const confirm = sql(`
  UPDATE watchlist SET confirmed_at = $3, published_on = greatest(published_on, $4) WHERE source = $1 AND version = $2`);
const moveOn = sql('UPDATE watchlist SET state = $3 WHERE source = $1 AND state = $2');
const decide = sql(`
  UPDATE watchlist SET state = $3, decided_by = $4, decided_at = $5, reason = $6 WHERE source = $1 AND version = $2`);

/** An entry's id, with its versions. */
type ChangedEntry = Record<'id' | 'before' | 'after', string>;

/** The versions of each source's list, and how one comes into force. */
export class Watchlists {
  private lastCompared: { key: string; entries: ChangedEntry[] } | undefined;

  constructor(
    private readonly db: Database,
    private readonly inForce: ListsInForce,
    private readonly clock: () => Date,
  ) {}

  /** Returns the version that has these entries. Importing the same again only shows that they are current. */
  replace(request: screening.UpdateWatchlistRequest): Promise<screening.WatchlistVersion> {
    const { source, entries, publishedOn } = request;
    const members = new Map(entries.map((entry) => [entry.id, digestOf(entry)]));
    const digest = digestOf([...members.values()].sort());
    return this.change(source, async (tx) => {
      const current = (await currentVersions(tx)).filter((version) => version.source === source);
      const same = current.find((version) => version.digest === digest);
      if (same?.state !== 'waiting') tx.send(moveOn, [source, 'waiting', 'overtaken']);
      if (same) {
        tx.send(confirm, [source, same.version, this.clock(), publishedOn ?? null]);
        return same.version;
      }
      const base = current.find(({ state }) => state === 'in-force');
      return this.addVersion(tx, request, { members, entries, publishedOn, digest }, base);
    });
  }

  /** A repeat of the same decision by the same person gets the same answer. */
  decide(request: screening.ControlWatchlistRequest): Promise<screening.WatchlistVersion> {
    const { source, version, approve, actor, reason } = request;
    return this.change(source, async (tx) => {
      const { state, loadedBy, decidedBy } = await requireVersion(tx, source, version);
      if (decidedBy === actor && approve === (state !== 'refused')) return version;
      if (state !== 'waiting') {
        const now = state.replace('-', ' ');
        throw new Refusal('conflict', `Version ${version} of ${source} waits for no decision: it is ${now}.`);
      }
      if (approve && loadedBy === actor)
        throw new Refusal('forbidden', 'Whoever imported a list cannot approve it. Ask another supervisor.');
      if (approve) tx.send(moveOn, [source, 'in-force', 'replaced']);
      tx.send(decide, [source, version, approve ? 'in-force' : 'refused', actor, this.clock(), reason]);
      return version;
    });
  }

  async find({
    source,
    before,
    limit,
  }: z.output<typeof watchlistQuery>): Promise<screening.RetrieveWatchlistsResponse> {
    const current = await currentVersions(this.db);
    const lists = source ? await versionsOf(this.db, source, limit, before && before - 1) : current;
    return { lists: lists.map(shown), problems: this.inForce.problemsOf(current) };
  }

  async difference(query: z.output<typeof differenceQuery>): Promise<screening.EntryChange[]> {
    const { after = '', limit } = query;
    const versions = (await this.changedEntries(query)).filter(({ id }) => id > after).slice(0, limit);
    const entries = await entriesAt(
      this.db,
      versions.flatMap((each) => [each.before, each.after]),
    );
    return versions.map((each) => ({
      id: each.id,
      before: entries.get(each.before),
      after: entries.get(each.after),
    }));
  }

  /** In the order of their ids. Versions never change, so the next page need not compare the two lists again. */
  private async changedEntries({
    source,
    version,
    change,
  }: z.output<typeof differenceQuery>): Promise<ChangedEntry[]> {
    const key = `${source}@${version} ${change}`;
    if (this.lastCompared?.key === key) return this.lastCompared.entries;
    const { baseVersion } = await requireVersion(this.db, source, version);
    const [old, now] = [
      await membersOf(this.db, source, baseVersion),
      await membersOf(this.db, source, version),
    ];
    const entries = idsThatWere(change, old, now)
      .sort()
      .map((id) => ({ id, before: old.get(id) ?? '', after: now.get(id) ?? '' }));
    this.lastCompared = { key, entries };
    return entries;
  }

  private async addVersion(
    tx: Transaction,
    { source, actor }: screening.UpdateWatchlistRequest,
    list: ListContent & { digest: string },
    base: screening.WatchlistVersion | undefined,
  ): Promise<number> {
    const members = await membersOf(tx, source, base?.version);
    const stored = await entriesAt(tx, members.values());
    const before = { members, entries: [...stored.values()], publishedOn: base?.publishedOn };
    const { difference, heldBecause } = compareLists(before, list);
    const version = ((await versionsOf(tx, source, 1))[0]?.version ?? 0) + 1;

    const rows = list.entries.map((entry) => ({ version: list.members.get(entry.id) ?? '', entry }));
    tx.send(insertEntries, [toJson(rows.filter((row) => !stored.has(row.version)))]);
    if (!heldBecause) tx.send(moveOn, [source, 'in-force', 'replaced']);
    tx.send(insertVersion, [
      source,
      version,
      heldBecause ? 'waiting' : 'in-force',
      list.digest,
      toJson(Object.fromEntries(list.members)),
      list.entries.length,
      base?.version ?? null,
      toJson(difference),
      heldBecause ?? null,
      list.publishedOn ?? null,
      actor,
      this.clock(),
    ]);
    return version;
  }

  /** `work` returns the number of the version to answer with. */
  private change(
    source: string,
    work: (tx: Transaction) => Promise<number>,
  ): Promise<screening.WatchlistVersion> {
    return this.db.transaction(async (tx) => {
      tx.send(lockLists);
      const version = await requireVersion(tx, source, await work(tx));
      await this.inForce.prepare(tx);
      return shown(version);
    });
  }
}
