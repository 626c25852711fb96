import type { KeysetPage } from '../types/accounts.js';
import type { Http } from '../http.js';

export type RiskRule = {
  id: string;
  action: 'refuse' | 'refer' | 'pass';
  account?: string;
  currency?: string;
} & (
  | { kind: 'payment-limit' | 'large-payment' | 'daily-limit'; amount: string }
  | { kind: 'velocity'; count: number; seconds: number }
  | { kind: 'new-payee'; amount?: string; seconds?: number }
);

export interface RiskRulesChange {
  /** The version that these rules replace. */
  version: number;
  rules: RiskRule[];
  comment?: string | undefined;
}

export interface RiskRules extends RiskRulesChange {
  comment: string;
  setBy: string;
  setAt: string;
}

/** The rules that Risk judges payments by. */
export class RiskRulesClient {
  constructor(private readonly http: Http) {}

  /** Without a version, the one in force. */
  get(version?: number): Promise<RiskRules> {
    return this.http.json('GET', `/v1/risk-rules${version === undefined ? '' : `/versions/${version}`}`);
  }

  /** Replaces all of them. It is refused with 409 if `version` is no longer in force. Safe to repeat. */
  set(change: RiskRulesChange): Promise<RiskRules> {
    return this.http.json('PUT', '/v1/risk-rules', { body: change });
  }

  /** Newest first. */
  versions(query: { after?: string | undefined } = {}): Promise<KeysetPage<RiskRules>> {
    return this.http.json('GET', '/v1/risk-rules/versions', { query });
  }
}
