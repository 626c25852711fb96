import type { Ids } from '../walk/things.js';
import { AUDITORS, BOTH_SIDES, INSPECTORS, OPERATORS } from './common.js';
import { ANYBODY, NO_TOKEN, find, may, only, type Table } from './rules.js';

const OFFICERS = ['officer', 'supervisor'] as const;
const BANK = [...OFFICERS, 'operator', 'auditor'] as const;
/** Never another payer. */
const READERS = ['payer', ...BANK] as const;
const CANCELLERS = ['payer', 'operator'] as const;

const PAYERS = only(['payer', 'otherPayer']);
const STAFF = only(BANK);
const FOLLOWERS_UP = only([...OFFICERS, 'operator']);
const HIT_READERS = only([...OFFICERS, 'auditor']);
const RULE_SETTERS = only(['supervisor', 'operator']);
const READ = may('payment', READERS);
const CANCEL = may('payment', CANCELLERS);

const payment = ({ correlationId }: Ids) => ({ body: { correlationId } });
const run = ({ correlationId }: Ids) => ({ body: { saga: 'payment', correlationId } });
const account = ({ accounts }: Ids) => ({ body: { id: accounts } });

const STARTERS = Object.entries({
  payment: PAYERS,
  deposit: OPERATORS,
  return: FOLLOWERS_UP,
  release: FOLLOWERS_UP,
  'payment-file': only([]),
});

export const PAYMENTS: Table = {
  ...BOTH_SIDES,
  'OPTIONS *': NO_TOKEN,
  'GET /v1/audit/cases/:correlationId': AUDITORS,

  'POST /v1/payments': PAYERS,
  'GET /v1/payments': find('correlationId', 'payment', READERS, (ids) => ({
    query: `account=${ids.accounts ?? ''}`,
  })),
  'GET /v1/payments/:correlationId': READ,
  'POST /v1/payments/:correlationId/cancel': CANCEL,
  'GET /v1/timelines/:correlationId': READ,
  'PaymentService.InitiatePayment': PAYERS,
  'PaymentService.SearchPayments': find('accounts', 'payment', READERS, payment),
  'PaymentService.RetrievePayment': may('payment', READERS, payment),
  'PaymentService.CancelPayment': may('payment', CANCELLERS, payment),
  'TimelineService.RetrieveTimeline': may('payment', READERS, payment),

  'POST /v1/payment-files': PAYERS,
  'GET /v1/payment-files': find('payment-files', 'payment', READERS),
  'GET /v1/payment-files/:id': READ,
  'GET /v1/payment-files/:id/lines': READ,
  'GET /v1/payment-files/:id/report': READ,
  'POST /v1/payment-files/:id/cancel': CANCEL,

  'GET /v1/return-reasons': only(['otherPayer', ...READERS]),
  'POST /v1/returns': FOLLOWERS_UP,
  'GET /v1/returns/:correlationId': STAFF,
  'POST /v1/returns/:correlationId/cancel': FOLLOWERS_UP,
  'POST /v1/releases': FOLLOWERS_UP,
  'GET /v1/releases/:correlationId': STAFF,
  'POST /v1/releases/:correlationId/cancel': FOLLOWERS_UP,
  'FollowUpService.InitiateReturn': FOLLOWERS_UP,
  'FollowUpService.RetrieveReturn': STAFF,
  'FollowUpService.CancelReturn': FOLLOWERS_UP,
  'FollowUpService.InitiateRelease': FOLLOWERS_UP,
  'FollowUpService.RetrieveRelease': STAFF,
  'FollowUpService.CancelRelease': FOLLOWERS_UP,

  'PUT /v1/sagas/:name': only(['sagaWorker']),
  'POST /v1/sagas/:name': STARTERS.map(([name, { who }]) => ({
    who,
    request: () => ({ params: { name }, body: { correlationId: 'none', input: {} } }),
  })),
  'GET /v1/sagas/:name/:correlationId': READ,
  'POST /v1/sagas/:name/:correlationId/cancel': CANCEL,
  'SagaService.StartSaga': STARTERS.map(([saga, { who }]) =>
    only(who, { saga, correlationId: 'none', inputJson: '{}' }),
  ),
  'SagaService.RetrieveSaga': may('payment', READERS, run),
  'SagaService.CancelSaga': may('payment', CANCELLERS, run),
  // Each event goes to those who may read its saga, which the tests of the feed check.
  'GET /v1/events': ANYBODY,
  'SagaService.WatchEvents': ANYBODY,

  'POST /v1/accounts': OPERATORS,
  'GET /v1/accounts': find('accounts', 'payment', READERS),
  'GET /v1/accounts/:id': READ,
  'PATCH /v1/accounts/:id': OPERATORS,
  'POST /v1/accounts/:id/control': OPERATORS,
  'POST /v1/accounts/:id/deposits': OPERATORS,
  'GET /v1/accounts/:id/changes': STAFF,
  'GET /v1/accounts/:id/balance': READ,
  'GET /v1/accounts/:id/entries': READ,
  'GET /v1/accounts/:id/statement': [READ, may('payment', READERS, () => ({ query: 'format=csv' }))],
  'GET /v1/trial-balance': INSPECTORS,
  'AccountService.OpenAccount': OPERATORS,
  'AccountService.ListAccounts': find('accounts', 'payment', READERS),
  'AccountService.RetrieveAccount': may('payment', READERS, account),
  'AccountService.UpdateAccount': OPERATORS,
  'AccountService.SetOverdraftLimit': OPERATORS,
  'AccountService.ControlAccount': OPERATORS,
  'AccountService.Deposit': OPERATORS,
  'AccountService.ListAccountChanges': STAFF,
  'AccountService.RetrieveBalance': may('payment', READERS, account),
  'AccountService.ListEntries': may('payment', READERS, account),
  'AccountService.RetrieveTrialBalance': INSPECTORS,

  'GET /v1/risk-rules': STAFF,
  'PUT /v1/risk-rules': RULE_SETTERS,
  'GET /v1/risk-rules/versions': STAFF,
  'GET /v1/risk-rules/versions/:version': STAFF,
  'RiskRulesService.RetrieveRiskRules': STAFF,
  'RiskRulesService.ListRiskRules': STAFF,
  'RiskRulesService.ReplaceRiskRules': RULE_SETTERS,

  'POST /v1/watchlists': OPERATORS,
  'PUT /v1/watchlists/:source': OPERATORS,
  'GET /v1/watchlists': STAFF,
  'GET /v1/watchlists/:source/versions': STAFF,
  'GET /v1/watchlists/:source/versions/:version/changes': STAFF,
  'POST /v1/watchlists/:source/versions/:version/decision': only(['supervisor']),
  'POST /v1/screenings': STAFF,
  'GET /v1/clearances': HIT_READERS,
  'GET /v1/clearances/:id/uses': HIT_READERS,
  'POST /v1/clearances/:id/revoke': only(OFFICERS),
  'GET /v1/hits': HIT_READERS,
  'GET /v1/hits.csv': HIT_READERS,
  'ComplianceService.ImportWatchlists': OPERATORS,
  'ComplianceService.ListWatchlists': STAFF,
  'ComplianceService.ListWatchlistChanges': STAFF,
  'ComplianceService.DecideWatchlist': only(['supervisor']),
  'ComplianceService.ScreenName': STAFF,
  'ComplianceService.ListClearances': HIT_READERS,
  'ComplianceService.ListClearanceUses': HIT_READERS,
  'ComplianceService.RevokeClearance': only(OFFICERS),
  'ComplianceService.ListStoppedHits': HIT_READERS,

  'GET /v1/reviews': INSPECTORS,
  'GET /v1/reconciliation': INSPECTORS,
  'GET /v1/operations/reconciliation': INSPECTORS,
  'GET /v1/operations/activity': INSPECTORS,
  'GET /v1/operations/stuck': INSPECTORS,
  'POST /v1/operations/stuck/:correlationId/retry': OPERATORS,
  'GET /v1/processing': INSPECTORS,
  'POST /v1/processing/pause': OPERATORS,
  'POST /v1/processing/resume': OPERATORS,
};
