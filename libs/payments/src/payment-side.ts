import type { Database } from '@countersign/database';
import type { Domains } from '@countersign/domain-catalogue';
import type { PaymentSteps } from '@countersign/payment-sagas';
import { retryTailMs, type HostActivities, type RetryPolicy } from '@countersign/saga';
import { SagaHost, type HostOptions } from '@countersign/saga-host';
import { Accounts } from './accounts/accounts.js';
import { depositSaga } from './accounts/deposit-saga.js';
import { accountFinder } from './accounts/find-account.js';
import { Ledger } from './accounts/ledger.js';
import { fileSaga } from './files/file-saga.js';
import { createFileSide, type FileSide } from './files/file-side.js';
import { followUpSagas } from './follow-ups/follow-up-sagas.js';
import { FollowUps } from './follow-ups/follow-ups.js';
import { paymentSaga, type PaymentPolicy } from './orders/payment-saga.js';
import { Payments } from './orders/payments.js';
import type { TaskSide } from './reconciliation/processes.js';
import { reconcile, type Reconciliation } from './reconciliation/reconcile.js';
import { RiskRules } from './risk/risk-rules.js';
import { Statements } from './statements/statements.js';
import { Compliance } from './screening/compliance.js';
import { StoppedHits } from './screening/stopped-hits.js';
import { paymentSteps } from './steps/payment-steps.js';
import { Timelines } from './timeline/timelines.js';

export interface PaymentSideOptions extends Pick<
  HostOptions,
  'workflows' | 'modelGrants' | 'clock' | 'backlog' | 'pause'
> {
  db: Database;
  domains: Domains;
  policy: PaymentPolicy;
  retries: RetryPolicy;
  /** Whether the calling activity is a later attempt. */
  isRetry: () => boolean;
  /** Without it, reconciliation does not compare open reviews with open processes. */
  taskSide?: TaskSide | undefined;
}

export interface PaymentSide extends FileSide {
  host: SagaHost;
  payments: Payments;
  followUps: FollowUps;
  timelines: Timelines;
  compliance: Compliance;
  stoppedHits: StoppedHits;
  accounts: Accounts;
  ledger: Ledger;
  statements: Statements;
  riskRules: RiskRules;
  /** All that a single saga's workflow calls. */
  activities: PaymentSteps & HostActivities;
  reconcile: () => Promise<Reconciliation>;
}

/** Everything that the payment service decides, with nothing yet that listens, polls or relays. */
export function createPaymentSide({
  domains,
  policy,
  retries,
  isRetry,
  taskSide,
  ...hosting
}: PaymentSideOptions): PaymentSide {
  const { db, clock = () => new Date() } = hosting;
  const findAccount = accountFinder(domains);
  const payment = paymentSaga(domains, findAccount, policy);
  const host = new SagaHost({
    ...hosting,
    builtIn: [payment, fileSaga, depositSaga(findAccount), ...followUpSagas(db, domains, policy)],
  });
  const { timeZone = 'UTC' } = policy;
  const tailMs = retryTailMs(retries);
  const activities = {
    ...paymentSteps(domains, host.runs, tailMs, { isRetry, clock, timeZone }, (ids) =>
      host.conversations.of(db, ...ids),
    ),
    ...host.activities,
  };
  const accounts = new Accounts(domains, findAccount, host.sagas);
  return {
    ...createFileSide({ db, host, payment, steps: activities, policy, clock }),
    host,
    payments: new Payments(db, host.sagas, tailMs, timeZone),
    followUps: new FollowUps(host.sagas),
    compliance: new Compliance(domains),
    stoppedHits: new StoppedHits(db, domains, timeZone),
    timelines: new Timelines(db, host, domains, {
      retryTailMs: tailMs,
      timeZone,
      clock,
    }),
    accounts,
    ledger: new Ledger(domains.generalLedger, accounts, timeZone),
    statements: new Statements(db, domains.generalLedger, accounts, { timeZone, bic: policy.ourBic }),
    riskRules: new RiskRules(domains.risk),
    activities,
    reconcile: () => reconcile(db, host, domains, taskSide),
  };
}
