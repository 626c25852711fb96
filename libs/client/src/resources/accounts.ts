import type * as A from '../types/accounts.js';
import { path, type Http } from '../http.js';

/** A day such as `2026-01-31`, for its end in the bank's time zone, or a time with its offset. */
type AsOf = { asOf?: string | undefined };

/** Listing and controlling accounts, and what the General Ledger says of them. */
export class AccountsClient {
  constructor(private readonly http: Http) {}

  list(
    query: A.KeysetQuery & { status?: A.AccountStatus | undefined } = {},
  ): Promise<A.KeysetPage<A.Account>> {
    return this.http.json('GET', '/v1/accounts', { query });
  }

  /** Freezes, unfreezes, closes or reopens one. Safe to repeat. */
  control(id: string, control: A.AccountControl): Promise<A.Account> {
    return this.http.json('POST', path`/v1/accounts/${id}/control`, { body: control });
  }

  changes(id: string, query: A.KeysetQuery = {}): Promise<A.KeysetPage<A.AccountChange>> {
    return this.http.json('GET', path`/v1/accounts/${id}/changes`, { query });
  }

  balance(id: string, query: AsOf = {}): Promise<{ account: A.LedgerBalance; asOf: string }> {
    return this.http.json('GET', path`/v1/accounts/${id}/balance`, { query });
  }

  /** Oldest first. Ask for later pages with the first one's `to`. */
  entries(
    id: string,
    query: A.KeysetQuery & { from?: string | undefined; to?: string | undefined } = {},
  ): Promise<A.KeysetPage<A.LedgerEntry> & { to: string }> {
    return this.http.json('GET', path`/v1/accounts/${id}/entries`, { query });
  }

  trialBalance(query: A.KeysetQuery & AsOf = {}): Promise<A.TrialBalance> {
    return this.http.json('GET', '/v1/trial-balance', { query });
  }
}
