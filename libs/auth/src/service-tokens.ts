import { LRUCache } from 'lru-cache';
import * as oidc from 'openid-client';
import { discoverLazily } from './discovery.js';
import type { ClientSettings, IssuerSettings } from './settings.js';

export interface TokenSource {
  token(): Promise<string>;
}

/** A service's own access token, by client credentials, renewed halfway through its life. */
export class ServiceTokens implements TokenSource {
  private readonly cache: LRUCache<'token', string>;

  constructor(settings: Pick<IssuerSettings, 'OIDC_ISSUER'> & ClientSettings) {
    const { OIDC_ISSUER, OIDC_CLIENT_ID, OIDC_CLIENT_SECRET, OIDC_CLIENT_SCOPE: scope } = settings;
    const discover = discoverLazily(OIDC_ISSUER, OIDC_CLIENT_ID, oidc.ClientSecretBasic(OIDC_CLIENT_SECRET));
    this.cache = new LRUCache({
      max: 1,
      async fetchMethod(_key, _stale, { options }) {
        const granted = await oidc.clientCredentialsGrant(await discover(), scope ? { scope } : {});
        options.ttl = Math.ceil((granted.expires_in ?? 60) * 500);
        return granted.access_token;
      },
    });
  }

  token(): Promise<string> {
    return this.cache.forceFetch('token');
  }
}
