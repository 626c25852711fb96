import type { TaskSide } from '@countersign/cases';
import type { Domains } from '@countersign/domain-catalogue';
import type { PaymentSide } from '@countersign/payments';
import { broken } from '../checks/broken.js';
import type { Observation } from '../checks/observe.js';
import { LOAN_FUNDING } from '../payment-node.js';
import { HOUR_MS, readable, type Move, type World } from '../world.js';
import { OPERATOR } from './people.js';
import type { SimulatedTemporal } from './temporal.js';

/** What was asked for, as the simulation itself knows it. */
export interface Order {
  id: string;
  saga: 'payment' | 'deposit';
  from: string;
  to: string;
  euros: number;
  /** The names that screening must look at. */
  parties: string[];
  deadlineMs?: number | undefined;
  cancelled?: boolean;
}

const CLIENT = { subject: 'client', roles: ['payments'] };
const DEPOSITS = 'internal:deposits:EUR';
const CLEARING = 'internal:clearing:EUR';
const OUTSIDE_IBAN = 'DE89370400440532013000';
const HOLDERS = { PAYER: 'Amber Mills', PAYEE: 'Birch Yards', [LOAN_FUNDING]: 'Cedar Lending' };
const LISTED_AT_FIRST = 'Dune Freight';
const UNLISTED_AT_FIRST = 'Elm Traders';

/** Pays, deposits, borrows and cancels. It also keeps the watchlist, which only grows. */
export class Customers {
  readonly orders: Order[] = [];
  readonly listed = [LISTED_AT_FIRST];
  private readonly unsent: Order[] = [];

  constructor(
    private readonly world: World,
    private readonly bank: {
      node: PaymentSide;
      domains: Domains;
      tasks: TaskSide;
      temporal: SimulatedTemporal;
    },
  ) {}

  /** Opens the accounts and asks for their deposits. */
  async arrive(): Promise<void> {
    const { random } = this.world;
    const accounts = Object.entries(HOLDERS).map(([id, name]) => ({
      id,
      name,
      currency: 'EUR',
      debitableBy: [CLIENT.subject],
    }));
    await this.bank.domains.positionKeeping.initiateFinancialPositionLog({ accounts });
    await this.publishList();
    await this.send(deposit('funds', 'PAYER', random.pick([15_000, 2_000_000, 2_000_000, 2_000_000])));

    const creditorName = () => (random.chance(0.4) ? LISTED_AT_FIRST : UNLISTED_AT_FIRST);
    for (let number = random.pick([1, 1, 2]); number > 0; number--) {
      const to = random.pick(['PAYEE', CLEARING]);
      this.unsent.push({
        id: `pay-${number}`,
        saga: 'payment',
        from: 'PAYER',
        to,
        euros: random.pick([40, 40, 900, 12_000, 12_000, 12_000, 12_000, 600_000]),
        parties: [creditorName(), HOLDERS.PAYER, ...(to === 'PAYEE' ? [HOLDERS.PAYEE] : [])],
        deadlineMs: random.chance(0.2) ? random.pick([random.between(20, 200), 2 * HOUR_MS]) : undefined,
      });
    }
    if (random.chance(0.1)) this.unsent.push(deposit('top-up', 'PAYER', 10_000));
    if (random.chance(0.15)) {
      await this.send(deposit('loan-funds', LOAN_FUNDING, 10_000));
      const parties = [creditorName(), HOLDERS[LOAN_FUNDING], HOLDERS.PAYEE];
      this.unsent.push({
        id: 'loan',
        saga: 'payment',
        from: LOAN_FUNDING,
        to: 'PAYEE',
        euros: random.pick([900, 6_000, 10_000, 11_000]),
        parties,
      });
    }
  }

  orderOf(correlationId: string): Order {
    return (
      this.orders.find(({ id }) => id === readable(correlationId)) ??
      broken('one saga for each order', `Nobody ordered ${correlationId}.`)
    );
  }

  moves(): Move[] {
    return this.unsent.map((order, index) => ({
      weight: 0.5,
      make: () => (this.unsent.splice(index, 1), this.send(order)),
    }));
  }

  faults({ runs }: Observation): Move[] {
    const { world } = this;
    const unlisted = [UNLISTED_AT_FIRST, HOLDERS.PAYER, HOLDERS.PAYEE].filter(
      (name) => !this.listed.includes(name),
    );
    const listing = world.fault('watchlist change', () => {
      this.listed.push(world.random.pick(unlisted));
      return this.publishList();
    });
    return [
      ...runs.filter(({ ended }) => !ended).map(({ id }) => world.fault('cancel', () => this.cancel(id))),
      world.fault('repeated request', () => this.repeat(world.random.pick(this.orders))),
      ...(unlisted.length > 0 ? [listing] : []),
    ];
  }

  async repeat(order: Order): Promise<void> {
    if (order.id === 'loan') return;
    this.world.note(`${order.id} is sent again`);
    if (!(await this.request(order)))
      broken('one saga for each order', `A repeat of ${order.id} was taken for new.`);
  }

  private async send(order: Order): Promise<void> {
    const { id, euros, to, parties, deadlineMs } = order;
    this.orders.push(order);
    const terms = [
      `${euros} EUR to ${to}`,
      ...parties.slice(0, 1),
      ...(deadlineMs ? [`within ${deadlineMs} ms`] : []),
    ];
    this.world.note(`${id} is ordered: ${terms.join(', ')}`);
    await (id === 'loan' ? this.borrow(order) : this.request(order));
  }

  /** Says whether it was taken for a repeat. */
  private async request({
    id: correlationId,
    saga,
    from,
    to,
    euros,
    parties,
    deadlineMs,
  }: Order): Promise<boolean> {
    const amount = { value: `${euros}`, currency: 'EUR' };
    const creditorAccount = to === CLEARING ? OUTSIDE_IBAN : to;
    const [caller, sent] =
      saga === 'deposit'
        ? [OPERATOR, { accountId: to, amount }]
        : [CLIENT, { debtorAccount: from, creditorAccount, creditorName: parties[0], amount, deadlineMs }];
    return (await this.bank.node.host.sagas.start(saga, caller, { correlationId }, sent, 0)).replayed;
  }

  private async borrow({ parties: [applicantName = ''], to: account, euros }: Order): Promise<void> {
    const application = { applicantName, account, amount: `${euros}`, annualIncome: '100000' };
    const variables = Object.entries(application).map(([name, value]) => ({ name, value }));
    const lender = { subject: 'lender', roles: ['lending'] };
    await this.bank.tasks.engine.instances.start(lender, {
      by: 'key',
      definition: 'loan',
      businessKey: 'application',
      variables,
    });
  }

  private async cancel(correlationId: string): Promise<void> {
    const { node, temporal } = this.bank;
    const order = this.orderOf(correlationId);
    const inTemporal = this.world.random.chance(0.3) && temporal.isRunning({ correlationId });
    this.world.note(`${correlationId} is cancelled${inTemporal ? ' in Temporal' : ''}`);
    order.cancelled = true;
    if (inTemporal) {
      await node.activities.recordCancel({ correlationId });
      temporal.signal({ correlationId });
    } else {
      await node.host.sagas.cancel(order.saga, OPERATOR, correlationId, 0);
    }
  }

  private async publishList(): Promise<void> {
    this.world.note(`the watchlist is now: ${this.listed.join(', ')}`);
    const entries = this.listed.map((name) => ({ id: name, name, aliases: [], programmes: [] }));
    await this.bank.domains.screening.updateWatchlist({
      source: 'simulation',
      actor: OPERATOR.subject,
      entries,
    });
  }
}

function deposit(id: string, to: string, euros: number): Order {
  return { id, saga: 'deposit', from: DEPOSITS, to, euros, parties: [] };
}
