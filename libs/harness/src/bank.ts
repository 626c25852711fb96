import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import type { Case, CountersignClient, NewPayment, Payment, Task } from '@countersign/client';
import type { StackAccess } from '@countersign/local-stack';
import { eventually } from '@countersign/testing';

export const LISTED = 'Example Embargoed Trading Ltd';

export const newId = (): string => randomUUID().slice(0, 23);

export const euros = (value: string): NewPayment['amount'] => ({ value, currency: 'EUR' });

const KINDS = {
  plain: {},
  hit: { creditorName: LISTED },
  referral: { amount: euros('10000.00') },
  both: { creditorName: LISTED, amount: euros('10000.00') },
};

/** What the bank's users do, through its public API. */
export class Bank {
  constructor(private readonly stack: StackAccess) {}

  as(user: string): CountersignClient {
    return this.stack.client(user);
  }

  async loadWatchlist(...more: string[]): Promise<void> {
    await this.as('operator').replaceWatchlist(
      'test',
      [LISTED, ...more].map((name) => ({ id: name, name })),
    );
  }

  async account(balance?: string, { id = newId(), name = 'Account Holder' } = {}): Promise<string> {
    const operator = this.as('operator');
    await operator.openAccount({ id, name, currency: 'EUR', debitableBy: ['client'] });
    if (balance) await operator.deposit(id, { correlationId: newId(), amount: euros(balance) });
    return id;
  }

  /** A payment of 100.00, or 10,000.00 for a referral, between two new accounts, the debtor's with 50,000.00. */
  async order(kind: keyof typeof KINDS = 'plain', more: Partial<NewPayment> = {}): Promise<NewPayment> {
    const [debtorAccount, creditorAccount] = await Promise.all([this.account('50000'), this.account()]);
    const plain = {
      debtorAccount,
      creditorAccount,
      creditorName: 'Harmless Supplies',
      amount: euros('100.00'),
    };
    return { correlationId: newId(), ...plain, ...KINDS[kind], ...more };
  }

  /** Sends one, and waits until its first task is open. */
  async inReview(kind: keyof typeof KINDS, more: Partial<NewPayment> = {}): Promise<NewPayment> {
    const order = await this.order(kind, more);
    await this.as('client').pay(order);
    await this.openTask(order);
    return order;
  }

  async openTasks({ correlationId }: Pick<NewPayment, 'correlationId'>): Promise<Task[]> {
    return (await this.as('auditor').listTasks({ processInstanceBusinessKey: correlationId })).data;
  }

  openTask(order: Pick<NewPayment, 'correlationId'>): Promise<Task> {
    return eventually(async () => (await this.openTasks(order))[0] ?? assert.fail('No task is open.'));
  }

  /** Each of these users in turn completes the open task. */
  async decide(
    order: Pick<NewPayment, 'correlationId'>,
    decision: string,
    ...users: string[]
  ): Promise<void> {
    for (const user of users) {
      await this.as(user).completeTask((await this.openTask(order)).id, { decision, reason: 'Checked' });
    }
  }

  async cases({ correlationId }: Pick<NewPayment, 'correlationId'>): Promise<Case[]> {
    return (await this.as('auditor').listCases(correlationId)).data;
  }

  payment({ correlationId }: Pick<NewPayment, 'correlationId'>): Promise<Payment> {
    return this.as('auditor').getPayment(correlationId);
  }

  ended(order: Pick<NewPayment, 'correlationId'>): Promise<Payment> {
    return eventually(async () => {
      const payment = await this.payment(order);
      assert(payment.endedAt, `Expected ${order.correlationId} to end, but it is ${payment.status}.`);
      return payment;
    }, 55_000);
  }

  /** The debtor's booked and reserved funds, and the creditor's booked funds. */
  async money({ debtorAccount, creditorAccount }: NewPayment): Promise<[string, string, string]> {
    const auditor = this.as('auditor');
    const [debtor, creditor] = await Promise.all([
      auditor.getAccount(debtorAccount),
      auditor.getAccount(creditorAccount),
    ]);
    return [debtor.booked.value, debtor.reserved.value, creditor.booked.value];
  }

  async breaks(): Promise<object[]> {
    return (await this.as('auditor').reconcile()).breaks;
  }
}

/** What `money` gives for an order of 100.00. */
export const UNTOUCHED = ['50000.00', '0.00', '0.00'];
export const HELD = ['50000.00', '100.00', '0.00'];
export const PAID = ['49900.00', '0.00', '100.00'];
export const FROZEN = ['49900.00', '0.00', '0.00'];
/** And for a referral that has settled. */
export const PAID_LARGE = ['40000.00', '0.00', '10000.00'];
