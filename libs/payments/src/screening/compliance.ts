import type { Caller } from '@countersign/auth';
import type { screening as contract } from '@countersign/contracts';
import type { Domains } from '@countersign/domain-catalogue';
import { optional } from '@countersign/iso20022';
import { Refusal, parseOrRefuse, plainText } from '@countersign/runtime';
import { readOwnEntries, readWatchlists, type ListFile } from '@countersign/watchlist-files';
import { z } from 'zod';

export interface ImportedList {
  list: contract.WatchlistVersion;
  warnings: string[];
}

/** Only the shapes, for a query string gives numbers as text. Screening says which values are good. */
const whole = z.coerce.number().int();
const limit = whole.min(1).max(1_000).optional();
const paging = { before: z.string().optional(), limit };
export const listQuery = z.strictObject({
  source: z.string().optional(),
  before: whole.optional(),
  limit,
});
const version = { source: z.string(), version: whole };
export const differenceQuery = z.strictObject({
  ...version,
  change: z.string(),
  after: z.string().optional(),
  limit,
});
export const decision = z.strictObject({ ...version, approve: z.boolean(), reason: z.string() });
export const clearanceQuery = z.strictObject({
  customer: z.string().optional(),
  state: z.string().optional(),
  ...paging,
});
export const useQuery = z.strictObject({ id: z.string(), ...paging });
export const revocation = z.strictObject({ id: z.string(), reason: z.string() });

export const nameToScreen = z.strictObject({
  name: plainText(1_000),
  address: optional(plainText(1_000)),
  birthDate: optional(z.iso.date('must be a date such as "1970-01-31"')),
  identifiers: z.array(plainText(256)).max(20).default([]),
});

/** What the bank's people do with watchlists and clearances. The actor is always the token's subject. */
export class Compliance {
  private readonly screening: Domains['screening'];

  constructor(domains: Domains) {
    this.screening = domains.screening;
  }

  /** Reads every file before it changes any list. */
  async importLists({ subject: actor }: Caller, files: ListFile[], source?: string): Promise<ImportedList[]> {
    const imported: ImportedList[] = [];
    for (const { warnings, ...read } of await readWatchlists(files, source)) {
      const { list } = await this.screening.updateWatchlist({ ...read, actor }).catch((error: unknown) => {
        throw error instanceof Refusal && error.kind === 'invalid'
          ? namingEntries(error, read, imported)
          : error;
      });
      imported.push({ list: list as contract.WatchlistVersion, warnings });
    }
    return imported;
  }

  async replaceList(
    { subject: actor }: Caller,
    source: string,
    sent: unknown,
  ): Promise<contract.WatchlistVersion> {
    const { list } = await this.screening.updateWatchlist({ source, entries: readOwnEntries(sent), actor });
    return list as contract.WatchlistVersion;
  }

  async lists(query: unknown): Promise<contract.RetrieveWatchlistsResponse> {
    return this.screening.retrieveWatchlists(parseOrRefuse(listQuery, query));
  }

  async difference(query: unknown): Promise<contract.EntryChange[]> {
    return (await this.screening.retrieveWatchlistDifference(parseOrRefuse(differenceQuery, query))).changes;
  }

  async decide({ subject: actor }: Caller, sent: unknown): Promise<contract.WatchlistVersion> {
    const { list } = await this.screening.controlWatchlist({ ...parseOrRefuse(decision, sent), actor });
    return list as contract.WatchlistVersion;
  }

  /** As a payment's creditor would be screened, but with no clearance, and nothing is recorded. */
  async screenName(sent: unknown): Promise<{ hit: boolean; matches: contract.Match[] }> {
    const { name, ...party } = parseOrRefuse(nameToScreen, sent);
    const { matches } = await this.screening.evaluateText({ text: { field: 'name', text: name, party } });
    return { hit: matches.length > 0, matches };
  }

  async clearances(query: unknown): Promise<contract.Clearance[]> {
    return (await this.screening.retrieveClearances(parseOrRefuse(clearanceQuery, query))).clearances;
  }

  async usesOfClearance(query: unknown): Promise<contract.ClearanceUse[]> {
    return (await this.screening.retrieveClearanceUses(parseOrRefuse(useQuery, query))).uses;
  }

  async revokeClearance({ subject: actor }: Caller, sent: unknown): Promise<contract.Clearance> {
    const { clearance } = await this.screening.controlClearance({
      ...parseOrRefuse(revocation, sent),
      actor,
    });
    return clearance as contract.Clearance;
  }
}

/** Screening names an entry by its position, which says nothing to somebody who has a file. */
function namingEntries(
  { message }: Refusal,
  { source, entries }: { source: string; entries: contract.WatchlistEntry[] },
  imported: ImportedList[],
): Refusal {
  const named = message.replace(
    /\bentries\.(\d+)\./g,
    (_, at: string) => `the entry "${entries[Number(at)]?.id.slice(0, 100) ?? at}", `,
  );
  const others = imported.map(({ list }) => ` The list ${list.source} was imported.`).join('');
  return new Refusal('invalid', `The list "${source}" was not imported: ${named}.${others}`);
}
