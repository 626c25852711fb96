import { formOf, path, type Http, type NamedFile } from '../http.js';
import type * as S from '../types/screening.js';

type Limit = { limit?: number | undefined };
type Before = Limit & { before?: string | undefined };
type After = Limit & { after?: string | undefined };
type VersionKey = Pick<S.WatchlistVersion, 'source' | 'version'>;

/** Watchlists, clearances and hits. Page on with the last item's id, until a page is short. */
export class Screening {
  constructor(private readonly http: Http) {}

  /** Takes OFAC's files, the UN's and a bank's own, as they are. A list may come back as `waiting`. */
  importLists(
    files: NamedFile[],
    source?: string,
  ): Promise<{ items: { list: S.WatchlistVersion; warnings: string[] }[] }> {
    return this.http.json('POST', '/v1/watchlists', { body: formOf(files), query: { source } });
  }

  /** Every version that is in force or waits, and what keeps payments from being screened. */
  lists(): Promise<S.Watchlists> {
    return this.http.json('GET', '/v1/watchlists');
  }

  /** Newest first. */
  versions(source: string, query: Limit & { before?: number | undefined } = {}): Promise<S.Watchlists> {
    return this.http.json('GET', path`/v1/watchlists/${source}/versions`, { query });
  }

  changes(version: VersionKey, query: After & { change: S.ChangeKind }): Promise<{ items: S.EntryChange[] }> {
    return this.http.json('GET', `${pathOf(version)}/changes`, { query });
  }

  decide(version: VersionKey, decision: { approve: boolean; reason: string }): Promise<S.WatchlistVersion> {
    return this.http.json('POST', `${pathOf(version)}/decision`, { body: decision });
  }

  screen(party: S.NameToScreen): Promise<{ hit: boolean; matches: S.WatchlistMatch[] }> {
    return this.http.json('POST', '/v1/screenings', { body: party });
  }

  /** Newest first. */
  clearances(
    query: Before & { customer?: string | undefined; state?: S.Clearance['state'] | undefined } = {},
  ): Promise<{ items: S.Clearance[] }> {
    return this.http.json('GET', '/v1/clearances', { query });
  }

  uses(clearanceId: string, query: Before = {}): Promise<{ items: S.ClearanceUse[] }> {
    return this.http.json('GET', path`/v1/clearances/${clearanceId}/uses`, { query });
  }

  revoke(clearanceId: string, reason: string): Promise<S.Clearance> {
    return this.http.json('POST', path`/v1/clearances/${clearanceId}/revoke`, { body: { reason } });
  }

  /** Those that were blocked or rejected, oldest first. `after` is a CorrelationID. */
  hits(query: S.HitQuery & After = {}): Promise<{ items: S.StoppedHit[] }> {
    return this.http.json('GET', '/v1/hits', { query });
  }

  /** The same as CSV, all at once. */
  exportHits(query: S.HitQuery = {}): Promise<Response> {
    return this.http.send('GET', '/v1/hits.csv', { query });
  }
}

function pathOf({ source, version }: VersionKey): string {
  return path`/v1/watchlists/${source}/versions/${String(version)}`;
}
