import { euros, newId } from '@countersign/harness';
import { randomPayment } from '../../bank.js';
import { creditorName } from '../../bulk/write-file.js';
import { listEntries, listFile, type Fresh } from '../fresh.js';
import { BUSY, any } from '../store.js';
import { bothSides } from './common.js';
import { form, type Rows } from './rows.js';

const settled = ({ store }: Fresh) => ({ correlationId: any(store.settled).correlationId });
const decided = ({ store }: Fresh) => ({ correlationId: any(store.hits.decided) });
const referred = async (fresh: Fresh) => ({ correlationId: await fresh.referred() });
const file = ({ store }: Fresh) => ({ id: any(store.files) });
const account = ({ store }: Fresh) => ({ id: any(store.accounts.slice(64)) });
const busy = () => ({ id: BUSY });
const deposit = () => ({ correlationId: newId(), amount: euros('5.00') });
const clearance = async (fresh: Fresh) => ({ id: await fresh.clearance() });
const asSaga = () => {
  const { correlationId, ...input } = randomPayment();
  return { correlationId, input };
};

export async function changedRules({ stack }: Fresh) {
  const { version, rules } = await stack.client('operator').riskRules.get();
  const exemption = {
    id: 'large-payment',
    kind: 'large-payment',
    action: 'pass',
    amount: '1',
    account: newId(),
  };
  return { version, rules: [...rules, exemption], comment: 'One more exemption' };
}

const SEARCH = 'GET /v1/payments | PaymentService.SearchPayments';

export const PAYMENTS: Rows = {
  ...bothSides('payments'),
  'OPTIONS *': [
    'payer',
    ({ stack }) => ({ headers: { origin: stack.urls.console, 'access-control-request-method': 'GET' } }),
  ],
  'GET /v1/audit/cases/:correlationId': ['auditor', decided],

  'POST /v1/payments | PaymentService.InitiatePayment': ['payer', randomPayment],
  'GET /v1/payments/:correlationId | PaymentService.RetrievePayment': ['payer', settled],
  'POST /v1/payments/:correlationId/cancel | PaymentService.CancelPayment': ['payer', referred],
  'GET /v1/timelines/:correlationId | TimelineService.RetrieveTimeline': ['operator', decided],
  [SEARCH]: ['operator'],
  [`${SEARCH} (a payer's own)`]: ['payer'],
  [`${SEARCH} (by a payer who has none)`]: ['otherPayer'],
  [`${SEARCH} (busy account)`]: ['operator', () => ({ account: BUSY })],
  [`${SEARCH} (quiet account)`]: ['operator', (fresh) => ({ account: account(fresh).id })],
  [`${SEARCH} (reference)`]: ['operator', ({ store }) => ({ endToEndId: any(store.settled).endToEndId })],
  [`${SEARCH} (rare status)`]: ['operator', () => ({ status: any(['blocked', 'rejected']) })],
  [`${SEARCH} (amount)`]: ['operator', () => ({ amount: randomPayment().amount.value, currency: 'EUR' })],
  [`${SEARCH} (large amounts)`]: ['operator', () => ({ minAmount: '2000', currency: 'EUR' })],
  [`${SEARCH} (file)`]: ['operator', (fresh) => ({ file: file(fresh).id })],

  'POST /v1/payment-files': ['payer', ({ store }) => ({ body: new Blob([store.rows(100)]) })],
  'GET /v1/payment-files': ['payer'],
  'GET /v1/payment-files/:id | GET /v1/payment-files/:id/lines | GET /v1/payment-files/:id/report': [
    'payer',
    file,
  ],
  'GET /v1/payment-files/:id/lines (in review)': [
    'payer',
    (fresh) => ({ ...file(fresh), status: 'in_review' }),
  ],

  'POST /v1/returns | FollowUpService.InitiateReturn': ['operator', (fresh) => fresh.returnRequest()],
  'POST /v1/releases | FollowUpService.InitiateRelease': ['operator', (fresh) => fresh.releaseRequest()],
  'GET /v1/returns/:correlationId | FollowUpService.RetrieveReturn': [
    'operator',
    (fresh) => fresh.followUp('return'),
  ],
  'GET /v1/releases/:correlationId | FollowUpService.RetrieveRelease': [
    'operator',
    (fresh) => fresh.followUp('release'),
  ],
  'POST /v1/returns/:correlationId/cancel | FollowUpService.CancelReturn': [
    'operator',
    (fresh) => fresh.followUp('return'),
  ],
  'POST /v1/releases/:correlationId/cancel | FollowUpService.CancelRelease': [
    'operator',
    (fresh) => fresh.followUp('release'),
  ],

  'PUT /v1/sagas/:name': [
    'sagaWorker',
    () => ({ name: 'own', plan: [{ step: 'only' }], inputSchema: {}, startableBy: [newId()] }),
  ],
  'POST /v1/sagas/:name': ['payer', () => ({ name: 'payment', ...asSaga() })],
  'SagaService.StartSaga': [
    'payer',
    () => ({ saga: 'payment', correlationId: newId(), inputJson: JSON.stringify(asSaga().input) }),
  ],
  'POST /v1/sagas/:name/:correlationId/cancel': [
    'payer',
    async (fresh) => ({ name: 'payment', ...(await referred(fresh)) }),
  ],
  'SagaService.CancelSaga': ['payer', async (fresh) => ({ saga: 'payment', ...(await referred(fresh)) })],
  'GET /v1/events | SagaService.WatchEvents': ['auditor', () => ({ after: '0' })],

  'POST /v1/accounts | AccountService.OpenAccount': [
    'operator',
    () => ({ id: newId(), name: 'Benchmark Customer', currency: 'EUR', debitableBy: [] }),
  ],
  'GET /v1/accounts | AccountService.ListAccounts': ['operator'],
  "GET /v1/accounts (a payer's own)": ['payer'],
  'GET /v1/accounts (frozen)': ['operator', () => ({ status: 'frozen' })],
  'PATCH /v1/accounts/:id | AccountService.UpdateAccount': [
    'operator',
    (fresh) => ({ ...account(fresh), debitableBy: [newId()] }),
  ],
  'AccountService.SetOverdraftLimit': [
    'operator',
    (fresh) => ({ ...account(fresh), overdraftLimit: randomPayment().amount }),
  ],
  'POST /v1/accounts/:id/control | AccountService.ControlAccount': [
    'operator',
    async ({ store }) => ({ id: await store.bank.account(), action: 'freeze', reason: 'Court order' }),
  ],
  'POST /v1/accounts/:id/deposits': ['operator', (fresh) => ({ ...account(fresh), ...deposit() })],
  'AccountService.Deposit': ['operator', (fresh) => ({ accountId: account(fresh).id, ...deposit() })],
  'GET /v1/accounts/:id/changes | AccountService.ListAccountChanges': ['operator', account],
  'GET /v1/accounts/:id | AccountService.RetrieveAccount': ['payer', busy],
  'GET /v1/accounts/:id/balance | AccountService.RetrieveBalance': ['payer', busy],
  'GET /v1/accounts/:id/entries | AccountService.ListEntries | GET /v1/accounts/:id/statement': [
    'payer',
    busy,
  ],
  'GET /v1/accounts/:id/statement (whole, as camt.053)': [
    'payer',
    () => ({ id: 'BENCH-1', format: 'camt.053' }),
  ],

  'PUT /v1/risk-rules | RiskRulesService.ReplaceRiskRules': ['operator', changedRules],
  'GET /v1/risk-rules/versions/:version': ['operator', () => ({ version: 1 })],

  'POST /v1/watchlists': ['operator', () => form(listFile())],
  'ComplianceService.ImportWatchlists': [
    'operator',
    () => ({ files: [{ name: 'sent.csv', content: btoa(listFile().content) }] }),
  ],
  'PUT /v1/watchlists/:source': ['operator', () => ({ source: 'own', entries: listEntries() })],
  'GET /v1/watchlists/:source/versions | ComplianceService.ListWatchlists': [
    'operator',
    () => ({ source: 'large' }),
  ],
  'GET /v1/watchlists/:source/versions/:version/changes | ComplianceService.ListWatchlistChanges': [
    'operator',
    async ({ stack }) => ({
      source: 'large',
      version: (await stack.client('auditor').screening.versions('large')).items[0]?.version,
      change: 'added',
    }),
  ],
  'POST /v1/watchlists/:source/versions/:version/decision | ComplianceService.DecideWatchlist': [
    'supervisor',
    async (fresh) => ({ ...(await fresh.waitingList()), approve: true, reason: 'Delisted' }),
  ],
  'POST /v1/screenings | ComplianceService.ScreenName': ['officer', () => ({ name: creditorName() })],
  'GET /v1/clearances/:id/uses | ComplianceService.ListClearanceUses': ['officer', clearance],
  'POST /v1/clearances/:id/revoke | ComplianceService.RevokeClearance': [
    'officer',
    async (fresh) => ({ ...(await clearance(fresh)), reason: 'A doubt' }),
  ],
  'ComplianceService.ListClearances | ComplianceService.ListStoppedHits': ['auditor'],
  'AccountService.RetrieveTrialBalance | RiskRulesService.RetrieveRiskRules | RiskRulesService.ListRiskRules':
    ['auditor'],

  'POST /v1/operations/stuck/:correlationId/retry': ['operator', referred],
  'POST /v1/processing/pause': [
    'operator',
    ({ stack }) =>
      stack
        .client('operator')
        .processing.resume()
        .then(() => ({ reason: 'Upkeep' })),
  ],
  'POST /v1/processing/resume': [
    'operator',
    ({ stack }) =>
      stack
        .client('operator')
        .processing.pause('Upkeep')
        .then(() => ({})),
  ],
};
