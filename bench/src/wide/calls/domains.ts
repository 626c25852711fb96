import { LISTED, euros, newId } from '@countersign/harness';
import { creditorName } from '../../bulk/write-file.js';
import { listEntries } from '../fresh.js';
import { BUSY, any, type Store } from '../store.js';
import type { Rows } from './rows.js';

/** `call` makes what a later operation needs. */
export interface Domains {
  store: Store;
  call: <Answer>(name: string, body: object) => Promise<Answer>;
}

type Ask = (domains: Domains) => object | Promise<object>;

const [CREDITOR, amount, actor, reason] = ['BENCH-1', euros('1.00'), 'operator', 'Checked'];
const some = ({ store }: Domains) => ({ selection: { correlationIds: [any(store.settled).correlationId] } });
const ofBusy = () => ({ accountId: BUSY, currency: 'EUR', limit: 100 });
const page = () => ({ limit: 100 });
const line = (accountId: string, side: string) => ({ accountId, direction: `DIRECTION_${side}`, amount });

/** The requests with which a payment first comes to each domain. */
const FIRST = {
  'GeneralLedgerService.CaptureFinancialBookingLog': (correlationId: string) => ({
    entries: [{ correlationId, lines: [line(BUSY, 'DEBIT'), line(CREDITOR, 'CREDIT')] }],
  }),
  'PositionKeepingService.InitiateReservation': (correlationId: string) => ({
    reservations: [
      { correlationId, debtorAccount: BUSY, creditAccount: CREDITOR, amount, initiator: 'client' },
    ],
  }),
  'PositionKeepingService.InitiateFinancialPositionLog': (id: string) => ({
    accounts: [{ id, name: 'Customer', currency: 'EUR' }],
  }),
  'RiskService.EvaluateFraudEvaluationAssessment': (correlationId: string) => ({
    payments: [{ correlationId, debtorAccount: BUSY, creditorAccount: CREDITOR, amount: euros('10000.00') }],
  }),
  'ScreeningService.EvaluateRegulatoryComplianceAssessment': (correlationId: string) => {
    const relationship = { customer: correlationId, counterpartyName: LISTED, counterpartyAccount: CREDITOR };
    return {
      payments: [{ correlationId, round: 1, texts: [{ field: 'creditorName', text: LISTED }], relationship }],
    };
  },
};

const after =
  (first: keyof typeof FIRST, ask = (id: string): object => ({ correlationIds: [id] })): Ask =>
  async ({ call }) => {
    const id = newId();
    await call(first, FIRST[first](id));
    return ask(id);
  };

const clearing = after('ScreeningService.EvaluateRegulatoryComplianceAssessment', (correlationId) => ({
  correlationId,
  round: 1,
  approvedBy: ['officer-1', 'officer-2'],
  approvedAt: new Date().toISOString(),
}));

async function clearance(domains: Domains): Promise<{ id: string }> {
  await domains.call('ScreeningService.InitiateClearance', await clearing(domains));
  const { clearances } = await domains.call<{ clearances: [{ id: string }] }>(
    'ScreeningService.RetrieveClearances',
    { limit: 1 },
  );
  return { id: clearances[0].id };
}

const ASKS: Record<string, Record<string, Ask>> = {
  GeneralLedgerService: {
    ControlFinancialBookingLog: after('GeneralLedgerService.CaptureFinancialBookingLog'),
    RetrieveFinancialBookingLog: some,
    RetrieveTrialBalance: () => ({}),
    RetrieveLedgerAccounts: page,
    RetrieveAccountBalance: () => ({ accountId: BUSY, currency: 'EUR' }),
    RetrieveAccountEntries: ofBusy,
  },
  PositionKeepingService: {
    UpdateFinancialPositionLog: () => ({ accountId: CREDITOR, debitableBy: { subjects: [newId()] }, actor }),
    ControlFinancialPositionLog: after(
      'PositionKeepingService.InitiateFinancialPositionLog',
      (accountId) => ({ accountId, action: 'freeze', actor, reason }),
    ),
    RetrieveFinancialPositionLog: ({ store }) => ({ accountIds: [any(store.accounts)] }),
    RetrieveAccounts: page,
    RetrieveAccountChanges: ({ store }) => ({ accountId: any(store.accounts), limit: 100 }),
    EvaluateFinancialPositionLog: () => ({}),
    ControlReservation: after('PositionKeepingService.InitiateReservation'),
    CaptureBooking: after('PositionKeepingService.InitiateReservation', (correlationId) => ({
      bookings: [{ correlationId, creditAccount: CREDITOR }],
    })),
    ControlBooking: after('PositionKeepingService.InitiateReservation'),
    RetrieveReservation: some,
  },
  RiskService: {
    UpdateFraudEvaluationAssessment: after('RiskService.EvaluateFraudEvaluationAssessment'),
    ControlFraudEvaluationAssessment: after('RiskService.EvaluateFraudEvaluationAssessment'),
    RetrieveFraudEvaluationAssessment: some,
    EvaluateLimitUsage: () => ({}),
    UpdateRuleSet: async ({ call }) => {
      const { ruleSets } = await call<{ ruleSets: [{ version: number }] }>('RiskService.RetrieveRuleSets', {
        limit: 1,
      });
      return {
        version: ruleSets[0].version,
        rules: [{ id: newId(), kind: 'large-payment', action: 'refer', amount: '9000' }],
        setBy: actor,
      };
    },
    RetrieveRuleSets: () => ({ limit: 20 }),
  },
  ScreeningService: {
    ControlRegulatoryComplianceAssessment: after('ScreeningService.EvaluateRegulatoryComplianceAssessment'),
    RetrieveRegulatoryComplianceAssessment: some,
    EvaluateText: () => ({ text: { field: 'creditorName', text: creditorName() } }),
    UpdateWatchlist: () => ({ source: 'own', entries: listEntries(), actor }),
    ControlWatchlist: async ({ call }) => {
      const load = (entries: object[]) =>
        call<{ list: { version: number } }>('ScreeningService.UpdateWatchlist', {
          source: 'own',
          entries,
          actor,
        });
      await load(listEntries());
      return {
        source: 'own',
        version: (await load(listEntries().slice(0, 1))).list.version,
        approve: true,
        actor: 'supervisor',
        reason,
      };
    },
    RetrieveWatchlists: () => ({}),
    RetrieveWatchlistDifference: () => ({ source: 'large', version: 1, change: 'added' }),
    InitiateClearance: clearing,
    ControlClearance: async (domains) => ({ ...(await clearance(domains)), actor, reason }),
    RetrieveClearances: () => ({}),
    RetrieveClearanceUses: clearance,
  },
};

export const DOMAINS = Object.fromEntries([
  ...Object.entries(FIRST).map(([name, ask]) => [name, ['domains', () => ask(newId())]]),
  ...Object.entries(ASKS).flatMap(([service, asks]) =>
    Object.entries(asks).map(([method, ask]) => [`${service}.${method}`, ['domains', ask]]),
  ),
]) as Rows<Domains>;
