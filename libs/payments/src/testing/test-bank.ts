import assert from 'node:assert/strict';
import type { Caller } from '@countersign/auth';
import { Database } from '@countersign/database';
import { CATALOGUE, DOMAIN_NAMES, type Domains } from '@countersign/domain-catalogue';
import type { Amount } from '@countersign/money';
import { STORIES, type PaymentSteps } from '@countersign/payment-sagas';
import { log } from '@countersign/runtime';
import { STEP_RETRIES, Saga } from '@countersign/saga';
import { createTestDatabase } from '@countersign/testing';
import { paymentSideSchema } from '../migration.js';
import { createPaymentSide, type PaymentSide } from '../payment-side.js';

export const LISTED = 'Example Embargoed Trading Ltd';
export const HOUR_MS = 3_600_000;
const OFFICERS = ['officer-1', 'officer-2'];

export const client = { subject: 'client', roles: ['payments'] };
export const otherClient = { subject: 'client-2', roles: ['payments'] };
export const operator = { subject: 'operator', roles: ['operators'] };
export const officer = { subject: 'officer-1', roles: ['compliance'] };

export const euros = (value: string): Amount => ({ value, currency: 'EUR' });

type Around = (activity: string, call: () => Promise<unknown>) => Promise<unknown>;
type Order = Record<'id' | 'debtorAccount' | 'creditorAccount', string>;

/** Ends a telling where a workflow would wait, or where its process dies. */
export class Stopped extends Error {}

/**
 * The real payment side and domains on PostgreSQL, with no Temporal and no task service. Nothing runs by itself: each
 * `tell` is a new run of the saga with no memory, as after a crash.
 */
export class TestBank {
  private sequence = 0;

  private constructor(
    readonly db: Database,
    readonly domains: Domains,
    readonly side: PaymentSide,
    /** Puts the clock forward. */
    readonly pass: (ms: number) => void,
    readonly close: () => Promise<void>,
  ) {}

  static async open(policy = {}): Promise<TestBank> {
    log.level = 'silent';
    let aheadMs = 0;
    const clock = () => new Date(Date.now() + aheadMs);
    const database = await createTestDatabase();
    const db = await Database.open({ url: database.url, ...paymentSideSchema });
    const opened = await Promise.all(
      DOMAIN_NAMES.map(async (name) => ({
        name,
        db: await Database.open({ url: database.url, ...CATALOGUE[name].schema }),
      })),
    );
    const domains = Object.fromEntries(
      opened.map(({ name, db: own }) => [name, CATALOGUE[name].create(own, clock)]),
    ) as Domains;
    const side = createPaymentSide({
      db,
      domains,
      clock,
      retries: STEP_RETRIES,
      isRetry: () => true,
      policy: { hitDeadlineMs: 24 * HOUR_MS, referralDeadlineMs: 72 * HOUR_MS, ...policy },
      modelGrants: {},
      workflows: () => ({
        start: () => Promise.resolve(),
        wake: () => Promise.resolve(true),
        missing: () => Promise.resolve([]),
      }),
    });
    const close = () =>
      Promise.all([{ db }, ...opened].map((each) => each.db.close())).then(() => database.drop());
    const bank = new TestBank(db, domains, side, (ms) => void (aheadMs += ms), close);
    await bank.list();
    return bank;
  }

  newId(prefix: string): string {
    return `${prefix}-${++this.sequence}`;
  }

  async list(...more: string[]): Promise<void> {
    const entries = [LISTED, ...more].map((name) => ({ id: name, name, aliases: [], programmes: [] }));
    await this.domains.screening.updateWatchlist({ source: this.newId('list'), entries, actor: 'operator' });
  }

  async account(balance?: string, name = 'Account Holder'): Promise<string> {
    const id = this.newId('ACCOUNT');
    await this.side.accounts.open(operator, {
      id,
      name,
      currency: 'EUR',
      debitableBy: ['client', 'client-2'],
    });
    if (balance)
      await this.tell(await this.start('deposit', operator, { accountId: id, amount: euros(balance) }));
    return id;
  }

  /** Stores a saga, and returns its CorrelationID. */
  async start(saga: string, caller: Caller, sent: Record<string, unknown>): Promise<string> {
    const { correlationId = this.newId(saga), ...request } = sent;
    return (await this.side.host.sagas.start(saga, caller, { correlationId }, request, 0)).run.correlationId;
  }

  /** Stores a payment of 100.00 between two new accounts, the debtor's with 50,000.00. */
  async order(more: Partial<Order> = {}): Promise<Order> {
    const order = {
      debtorAccount: more.debtorAccount ?? (await this.account('50000')),
      creditorAccount: more.creditorAccount ?? (await this.account()),
      creditorName: 'Harmless Supplies',
      amount: euros('100.00'),
      ...more,
    };
    return { ...order, id: await this.start('payment', client, order) };
  }

  async pay(more?: Partial<Order>): Promise<Order> {
    const order = await this.order(more);
    await this.tell(order.id);
    return order;
  }

  /** Runs a saga until it ends or waits, and gives its status and reason. `around` stands before each activity. */
  async tell(id: string, around: Around = (_activity, call) => call()): Promise<string> {
    const { host, activities } = this.side;
    const row = async () => (await host.runs.read(id)) ?? assert.fail(`There is no saga ${id}.`);
    const saga = new Saga<PaymentSteps>(id, {
      call: ({ activity, input }) =>
        around(activity, () => activities[activity as keyof PaymentSteps](input as never)),
      wait: () => Promise.reject(new Stopped()),
      show: () => undefined,
    });
    await saga.tell(STORIES[(await row()).saga as keyof typeof STORIES](saga)).catch((error: unknown) => {
      if (!(error instanceof Stopped)) throw error;
    });
    const { status, reason } = await row();
    return [status, reason].filter(Boolean).join(' ');
  }

  /** Delivers these people's decision on the saga's open review, as the seam would. */
  async deliver(id: string, outcome: string, people = OFFICERS): Promise<void> {
    const { conversations, seamHandler } = this.side.host;
    const { step, factsDigest } =
      (await conversations.of(this.db, id)).find(({ state }) => state === 'open') ??
      assert.fail(`No review of ${id} is open.`);
    const votes = people.map((subject) => ({
      subject,
      decision: outcome,
      groups: ['compliance'],
      ticked: [],
    }));
    const body = {
      $case: 'processDecided',
      value: { outcome, votes, factsDigest, processInstanceId: id },
    } as const;
    await this.db.transaction((tx) => seamHandler.apply(tx, { correlationId: id, step, body }));
  }

  async decide(id: string, outcome: string, people?: string[]): Promise<string> {
    await this.deliver(id, outcome, people);
    return this.tell(id);
  }

  /** The debtor's booked and reserved funds, and the creditor's. */
  async money({ debtorAccount, creditorAccount }: Order): Promise<string> {
    const accounts = await Promise.all(
      [debtorAccount, creditorAccount].map((id) => this.side.accounts.read(operator, id)),
    );
    return accounts.map(({ booked, reserved }) => [booked?.value, reserved?.value].join('/')).join(' ');
  }

  async breaks(): Promise<object[]> {
    return (await this.side.reconcile()).breaks;
  }
}

/** What `money` gives for an order of 100.00. */
export const UNTOUCHED = '50000.00/0.00 0.00/0.00';
export const HELD = '50000.00/100.00 0.00/0.00';
export const PAID = '49900.00/0.00 100.00/0.00';
export const FROZEN = '49900.00/0.00 0.00/0.00';

/** Lets `count` activities take effect, and dies before the saga hears the last one's answer. */
export function dyingAfter(count: number): Around {
  return async (_activity, call) => {
    const answer = await call();
    if (--count === 0) throw new Stopped();
    return answer;
  };
}
