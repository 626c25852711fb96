import { Http, path, type CountersignClient, type NewPayment } from '@countersign/client';
import { waitFor, type DemoUser, type StackAccess } from '@countersign/local-stack';

const CURRENCIES = ['EUR', 'USD'];
const STAFF: DemoUser[] = ['officer-1', 'officer-2', 'supervisor', 'supervisor-2'];

/** What the demo's users do in a working day, all of it through the API. A payment is named by its CorrelationID. */
export class Office {
  constructor(
    private readonly stack: StackAccess,
    private readonly prefix: string,
    private readonly signal: AbortSignal,
  ) {}

  /** Funds the customer's accounts, and makes the officers known, so that a supervisor can choose among them. */
  async open(): Promise<void> {
    for (const currency of CURRENCIES) {
      const id = this.accountIn(currency);
      await this.as('operator').openAccount({
        id,
        name: 'Example Engineering GmbH',
        currency,
        debitableBy: ['client'],
      });
      await this.as('operator').deposit(id, {
        correlationId: `${this.prefix}-funds-${currency}`,
        amount: { value: '500000.00', currency },
      });
    }
    for (const user of STAFF) await this.call(user, 'PUT', 'people/me');
  }

  as(user: DemoUser): CountersignClient {
    this.signal.throwIfAborted();
    return this.stack.client(user);
  }

  accountIn(currency: string): string {
    return `${this.prefix}-${currency}`.toUpperCase();
  }

  async pay(
    correlationId: string,
    value: string,
    payee: Omit<NewPayment, 'correlationId' | 'debtorAccount' | 'amount'>,
    currency = 'EUR',
  ): Promise<void> {
    await this.as('client').pay({
      ...payee,
      correlationId,
      debtorAccount: this.accountIn(currency),
      amount: { value, currency },
    });
  }

  async ending(payment: string): Promise<void> {
    await waitFor(
      `${payment} to end`,
      async () => (await this.as('client').getPayment(payment)).endedAt,
      this.signal,
    );
  }

  /** Waits for its open task, and gives the id. */
  task(payment: string): Promise<string> {
    const look = async () =>
      (await this.as('auditor').listTasks({ processInstanceBusinessKey: payment })).data[0]?.id;
    return waitFor(`a review of ${payment}`, look, this.signal);
  }

  async decide(officer: DemoUser, payment: string, decision: string, reason: string): Promise<void> {
    await this.as(officer).completeTask(await this.task(payment), { decision, reason });
  }

  async comment(officer: DemoUser, payment: string, message: string): Promise<void> {
    await this.onTask(officer, payment, '/comments', { message });
  }

  async attach(officer: DemoUser, payment: string, name: string, text: string): Promise<void> {
    const body = new FormData();
    body.append('file', new Blob([text]), name);
    await this.onTask(officer, payment, '/attachments', body);
  }

  /** Gives the question's id. */
  async ask(officer: DemoUser, payment: string, question: object): Promise<string> {
    return (await this.onTask(officer, payment, '/questions', question)).id;
  }

  async answer(user: DemoUser, question: string, text: string): Promise<void> {
    await this.call(user, 'POST', path`questions/${question}/answer`, { text });
  }

  /** The supervisor moves the task's due date to so many minutes from now. */
  async bringForward(payment: string, minutes: number): Promise<void> {
    const dueDate = new Date(Date.now() + minutes * 60_000);
    await this.call('supervisor', 'PUT', path`runtime/tasks/${await this.task(payment)}`, { dueDate });
  }

  private async onTask(user: DemoUser, payment: string, resource: string, body: object) {
    return this.call(user, 'POST', path`runtime/tasks/${await this.task(payment)}` + resource, body);
  }

  private call(user: DemoUser, method: string, route: string, body?: object): Promise<{ id: string }> {
    return new Http(this.stack.urls.tasks, () => this.stack.token(user)).json(
      method,
      `/process-api/${route}`,
      { body },
    );
  }
}
