import { randomBytes } from 'node:crypto';
import { ApiError, type NewPayment, type Payment, type Task } from '@countersign/client';
import { OUTSIDE_CREDITOR, WATCHLISTED_CREDITOR, waitFor, type StackAccess } from '@countersign/local-stack';
import { describeAmount, describePayment } from '../../output/payment-text.js';
import { describeReconciliation } from '../operations/reconcile.js';

type Creditor = Pick<NewPayment, 'creditorAccount' | 'creditorName'>;

const euros = (value: string) => ({ value, currency: 'EUR' });

/** Sends three payments from a new account, tells what happens, and fails if anything else does. */
export class Walkthrough {
  private readonly runId = randomBytes(4).toString('hex');
  private readonly account = `DEMO-${this.runId.toUpperCase()}`;

  constructor(
    private readonly stack: StackAccess,
    private readonly tell: (line: string) => void,
    private readonly signal: AbortSignal,
  ) {}

  async run() {
    await this.openAccount();
    const payments = {
      settled: await this.settle(),
      unwound: await this.unwind(),
      reviewed: await this.review(),
    };

    this.tell('\n4. Reconciliation compares the payments, the positions, the ledger and the reviews');
    const reconciliation = await this.stack.client('auditor').reconcile();
    this.tell(`   ${describeReconciliation(reconciliation)}`);
    if (!reconciliation.whole) throw new Error('Expected the books to be whole.');
    return { account: this.account, payments, reconciliation };
  }

  private async openAccount(): Promise<void> {
    const operator = this.stack.client('operator');
    const name = 'Example Walkthrough Ltd';
    this.tell(`\nAn operator opens and funds the account ${this.account}`);
    await operator.openAccount({ id: this.account, name, currency: 'EUR', debitableBy: ['client'] });
    await operator.deposit(this.account, {
      correlationId: `demo-${this.runId}-funds`,
      amount: euros('2000000.00'),
    });
    await this.expectBalance('2000000.00', '0.00');
  }

  private async settle(): Promise<Payment> {
    this.tell('\n1. A payment settles: a saga reserves, assesses, screens, posts and books it');
    const payment = await this.pay('settled', '125.00', OUTSIDE_CREDITOR);
    const settled = await this.expectStatus(payment, 'settled');
    await this.expectBalance('1999875.00', '0.00');
    return settled;
  }

  private async unwind(): Promise<Payment> {
    this.tell(
      '\n2. A payment unwinds: its funds are reserved, Risk finds it over the daily limit, and they are released',
    );
    const payment = await this.pay('unwound', '1500000.00', OUTSIDE_CREDITOR);
    const rejected = await this.expectStatus(payment, 'rejected');
    await this.expectBalance('1999875.00', '0.00');
    return rejected;
  }

  private async review(): Promise<Payment> {
    this.tell(
      '\n3. A payment is reviewed: its creditor is on the watchlist, so a BPMN process asks two officers',
    );
    const held = await this.expectStatus(
      await this.pay('reviewed', '900.00', WATCHLISTED_CREDITOR),
      'in_review',
    );
    await this.expectBalance('1999875.00', '900.00');

    await this.approve('officer-1', await this.openTask(held));
    const second = await this.openTask(held);
    await this.expectRefusal('officer-1', second);
    await this.approve('officer-2', second);

    const settled = await this.expectStatus(held, 'settled');
    await this.expectBalance('1998975.00', '0.00');
    return settled;
  }

  private pay(name: string, value: string, creditor: Creditor): Promise<Payment> {
    this.signal.throwIfAborted();
    const correlationId = `demo-${this.runId}-${name}`;
    return this.stack
      .client('client')
      .pay({ correlationId, debtorAccount: this.account, ...creditor, amount: euros(value) });
  }

  private openTask({ correlationId }: Payment): Promise<Task> {
    const query = { processInstanceBusinessKey: correlationId };
    return waitFor(
      'a review task',
      async () => (await this.stack.client('auditor').listTasks(query)).data[0],
      this.signal,
    );
  }

  private async approve(officer: string, task: Task): Promise<void> {
    await this.stack
      .client(officer)
      .completeTask(task.id, { decision: 'approve', reason: 'Another company of the same name' });
    this.tell(`   ${officer} approves "${task.name ?? task.id}"`);
  }

  private async expectRefusal(officer: string, task: Task): Promise<void> {
    try {
      await this.approve(officer, task);
    } catch (error) {
      if (!(error instanceof ApiError && error.status === 403)) throw error;
      this.tell(
        `   ${officer} tries to approve "${task.name ?? task.id}" too, and is refused: ${error.message}`,
      );
      return;
    }
    throw new Error(`Expected ${officer} to be refused a second approval.`);
  }

  private async expectStatus({ correlationId }: Payment, status: Payment['status']): Promise<Payment> {
    const look = async () => {
      const payment = await this.stack.client('client').getPayment(correlationId);
      return (payment.status === status || payment.endedAt !== undefined) && payment;
    };
    const payment = await waitFor(`payment ${correlationId} to be ${status}`, look, this.signal);
    this.tell(`   ${describePayment(payment)}`);
    if (payment.status !== status) throw new Error(`Expected payment ${correlationId} to be ${status}.`);
    return payment;
  }

  private async expectBalance(booked: string, reserved: string): Promise<void> {
    const account = await this.stack.client('client').getAccount(this.account);
    this.tell(
      `   The account has ${describeAmount(account.booked)}, of which ${account.reserved.value} is reserved`,
    );
    if (account.booked.value !== booked || account.reserved.value !== reserved) {
      throw new Error(`Expected the account to have ${booked}, of which ${reserved} reserved.`);
    }
  }
}
