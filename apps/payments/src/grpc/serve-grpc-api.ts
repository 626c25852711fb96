import type { RpcServer } from '@countersign/rpc';
import type { Api } from '../api.js';
import { serveAccounts } from './serve-accounts.js';
import { serveCompliance } from './serve-compliance.js';
import { serveFollowUps } from './serve-follow-ups.js';
import { servePayments } from './serve-payments.js';
import { serveRiskRules } from './serve-risk-rules.js';
import { serveSagas } from './serve-sagas.js';

export function serveGrpcApi(server: RpcServer, api: Api): void {
  servePayments(server, api);
  serveFollowUps(server, api);
  serveCompliance(server, api);
  serveAccounts(server, api);
  serveRiskRules(server, api);
  serveSagas(server, api);
}
