import type { Account, KeysetQuery, NewAccount } from './types/accounts.js';
import { AccountsClient } from './resources/accounts.js';
import { AuditClient } from './resources/audit.js';
import type { PaymentPage, PaymentSearch, Timeline } from './types/enquiries.js';
import type { FollowUp, FollowUpKind, NewRelease, NewReturn } from './types/follow-ups.js';
import { Http, formOf, path, type NamedFile, type TokenProvider } from './http.js';
import { OperationsClient } from './resources/operations.js';
import { PaymentFiles } from './resources/payment-files.js';
import type * as P from './types/payments.js';
import type { Case, Deployment, Page, ProcessInstance, Task } from './types/processes.js';
import { ProcessingClient } from './resources/processing.js';
import { RiskRulesClient } from './resources/risk-rules.js';
import type { StatementPage, StatementPeriod } from './types/statements.js';
import type { WatchlistEntry, WatchlistVersion } from './types/screening.js';
import { Screening } from './resources/screening.js';
import { watchEvents, type WatchOptions } from './resources/events.js';

export interface ClientOptions {
  /** The `urls` of `countersign status --json` will do. */
  urls: Record<P.ServiceName, string>;
  token: TokenProvider;
}

type Paging = { before?: string | undefined; limit?: number | undefined };

/** Both services' REST APIs, with one token. It runs in Node.js and in a browser. A refusal is an `ApiError`. */
export class CountersignClient {
  readonly accounts: AccountsClient;
  readonly audit: AuditClient;
  readonly files: PaymentFiles;
  readonly operations: OperationsClient;
  readonly processing: ProcessingClient;
  readonly screening: Screening;
  readonly riskRules: RiskRulesClient;
  private readonly services: Record<P.ServiceName, Http>;

  constructor({ urls, token }: ClientOptions) {
    this.services = { payments: new Http(urls.payments, token), tasks: new Http(urls.tasks, token) };
    this.accounts = new AccountsClient(this.services.payments);
    this.operations = new OperationsClient(this.services.payments);
    this.audit = new AuditClient(this.services);
    this.riskRules = new RiskRulesClient(this.services.payments);
    this.screening = new Screening(this.services.payments);
    this.processing = new ProcessingClient(this.services.payments);
    this.files = new PaymentFiles(this.services.payments);
  }

  /** Answers as soon as the payment ends or goes to review, or as `processing` after 2 s. Safe to repeat. */
  pay(payment: P.NewPayment): Promise<P.Payment> {
    return this.services.payments.json('POST', '/v1/payments', { body: payment });
  }

  getPayment(correlationId: string): Promise<P.Payment> {
    return this.services.payments.json('GET', path`/v1/payments/${correlationId}`);
  }

  cancelPayment(correlationId: string): Promise<P.Payment> {
    return this.services.payments.json('POST', path`/v1/payments/${correlationId}/cancel`);
  }

  searchPayments(query: PaymentSearch = {}): Promise<PaymentPage> {
    return this.services.payments.json('GET', '/v1/payments', { query });
  }

  /** What has happened to a payment, or to any other saga, and what it waits for. */
  getTimeline(correlationId: string): Promise<Timeline> {
    return this.services.payments.json('GET', path`/v1/timelines/${correlationId}`);
  }

  /** Asks two other people to approve sending a settled payment back. Safe to repeat. */
  returnPayment(request: NewReturn): Promise<FollowUp> {
    return this.services.payments.json('POST', '/v1/returns', { body: request });
  }

  listReturnReasons(): Promise<{ items: { code: string; text: string }[] }> {
    return this.services.payments.json('GET', '/v1/return-reasons');
  }

  /** Asks two other people to approve freeing a payment's blocked funds. Safe to repeat. */
  releaseFunds(request: NewRelease): Promise<FollowUp> {
    return this.services.payments.json('POST', '/v1/releases', { body: request });
  }

  getFollowUp(kind: FollowUpKind, correlationId: string): Promise<FollowUp> {
    return this.services.payments.json('GET', path`/v1/${kind}s/${correlationId}`);
  }

  cancelFollowUp(kind: FollowUpKind, correlationId: string): Promise<FollowUp> {
    return this.services.payments.json('POST', path`/v1/${kind}s/${correlationId}/cancel`);
  }

  openAccount(account: NewAccount): Promise<Account> {
    return this.services.payments.json('POST', '/v1/accounts', { body: account });
  }

  getAccount(id: string): Promise<Account> {
    return this.services.payments.json('GET', path`/v1/accounts/${id}`);
  }

  updateAccount(id: string, change: Pick<NewAccount, 'debitableBy' | 'overdraftLimit'>): Promise<Account> {
    return this.services.payments.json('PATCH', path`/v1/accounts/${id}`, { body: change });
  }

  deposit(accountId: string, deposit: { correlationId: string; amount: P.Amount }): Promise<P.Deposit> {
    return this.services.payments.json('POST', path`/v1/accounts/${accountId}/deposits`, { body: deposit });
  }

  replaceWatchlist(source: string, entries: WatchlistEntry[]): Promise<WatchlistVersion> {
    return this.services.payments.json('PUT', path`/v1/watchlists/${source}`, { body: { entries } });
  }

  getStatement(account: string, query: StatementPeriod & KeysetQuery = {}): Promise<StatementPage> {
    return this.services.payments.json('GET', path`/v1/accounts/${account}/statement`, { query });
  }

  /** The document is the response's body, which arrives as it is written. */
  downloadStatement(
    account: string,
    format: 'camt.053' | 'csv',
    period: StatementPeriod = {},
  ): Promise<Response> {
    return this.services.payments.send('GET', path`/v1/accounts/${account}/statement`, {
      query: { ...period, format },
    });
  }

  reconcile(): Promise<P.Reconciliation> {
    return this.services.payments.json('GET', '/v1/reconciliation');
  }

  /** The reviews that sagas are waiting for. Page on with the last item's CorrelationID, until a page is empty. */
  listOpenReviews(
    query: { after?: string | undefined; limit?: number } = {},
  ): Promise<{ items: P.OpenReview[] }> {
    return this.services.payments.json('GET', '/v1/reviews', { query });
  }

  /** The task service's side of the same. */
  listOpenCases(paging: { start?: number; size?: number } = {}): Promise<Page<Case>> {
    return this.services.tasks.json('GET', '/process-api/cases', { query: { state: 'open', ...paging } });
  }

  declareSaga({ name, ...declaration }: P.SagaDeclaration): Promise<P.SagaDeclaration> {
    return this.services.payments.json('PUT', path`/v1/sagas/${name}`, { body: declaration });
  }

  startSaga(name: string, correlationId: string, input: object): Promise<P.SagaRun> {
    return this.services.payments.json('POST', path`/v1/sagas/${name}`, { body: { correlationId, input } });
  }

  getSaga(name: string, correlationId: string): Promise<P.SagaRun> {
    return this.services.payments.json('GET', path`/v1/sagas/${name}/${correlationId}`);
  }

  cancelSaga(name: string, correlationId: string): Promise<P.SagaRun> {
    return this.services.payments.json('POST', path`/v1/sagas/${name}/${correlationId}/cancel`);
  }

  /** Each change of status that this token may see, in order and with none left out. */
  watchEvents(options: WatchOptions = {}): AsyncGenerator<P.StatusEvent> {
    return watchEvents(this.services.payments, options);
  }

  /** `note` is for whoever approves it. It is refused if it would replace a deployment that `basedOn` does not name. */
  deploy(
    files: NamedFile[],
    { note, basedOn }: { note?: string | undefined; basedOn?: string[] } = {},
  ): Promise<Deployment> {
    const body = formOf(files);
    if (note) body.append('note', note);
    if (basedOn) body.append('basedOn', basedOn.join());
    return this.services.tasks.json('POST', '/process-api/repository/deployments', { body });
  }

  /** `including` names the unapproved deployments that it depends on, which are approved with it. */
  approveDeployment(id: string, including: string[] = []): Promise<Deployment> {
    return this.services.tasks.json('POST', path`/process-api/repository/deployments/${id}`, {
      body: { action: 'approve', including },
    });
  }

  async refuseDeployment(id: string, reason: string): Promise<void> {
    await this.services.tasks.json('POST', path`/process-api/repository/deployments/${id}`, {
      body: { action: 'refuse', reason },
    });
  }

  startProcess(
    key: string,
    businessKey?: string,
    variables: Record<string, unknown> = {},
  ): Promise<ProcessInstance> {
    const body = { processDefinitionKey: key, businessKey, variables: asList(variables) };
    return this.services.tasks.json('POST', '/process-api/runtime/process-instances', { body });
  }

  /** Takes the filters of `GET runtime/tasks`, such as `processInstanceBusinessKey`. */
  listTasks(query: Record<string, string | number | boolean> = {}): Promise<Page<Task>> {
    return this.services.tasks.json('GET', '/process-api/runtime/tasks', { query });
  }

  claimTask(id: string): Promise<void> {
    return this.services.tasks.json('POST', path`/process-api/runtime/tasks/${id}`, {
      body: { action: 'claim' },
    });
  }

  completeTask(id: string, variables: Record<string, unknown> = {}): Promise<void> {
    const body = { action: 'complete', variables: asList(variables) };
    return this.services.tasks.json('POST', path`/process-api/runtime/tasks/${id}`, { body });
  }

  /** A saga's reviews, oldest first. */
  listCases(correlationId: string): Promise<Page<Case>> {
    return this.services.tasks.json('GET', '/process-api/cases', {
      query: { businessKey: correlationId, size: 1000 },
    });
  }

  listAlerts(service: P.ServiceName, query: Paging = {}): Promise<{ items: P.SeamAlert[] }> {
    return this.services[service].json('GET', '/v1/seam/alerts', { query });
  }

  listParked(
    service: P.ServiceName,
    query: Paging & { state?: P.ParkedMessage['state'] } = {},
  ): Promise<{ items: P.ParkedMessage[] }> {
    return this.services[service].json('GET', '/v1/seam/parked-messages', { query });
  }

  getParked(service: P.ServiceName, id: string): Promise<P.ParkedMessageDetail> {
    return this.services[service].json('GET', path`/v1/seam/parked-messages/${id}`);
  }

  replayParked(service: P.ServiceName, id: string): Promise<P.ParkedMessageDetail> {
    return this.services[service].json('POST', path`/v1/seam/parked-messages/${id}/replay`);
  }

  discardParked(service: P.ServiceName, id: string, reason: string): Promise<P.ParkedMessageDetail> {
    return this.services[service].json('POST', path`/v1/seam/parked-messages/${id}/discard`, {
      body: { reason },
    });
  }
}

function asList(variables: Record<string, unknown>): { name: string; value: unknown }[] {
  return Object.entries(variables).map(([name, value]) => ({ name, value }));
}
