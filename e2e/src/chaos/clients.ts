import { setTimeout } from 'node:timers/promises';
import { LISTED } from '@countersign/harness';
import { formatMoney } from '@countersign/money';
import type { Random } from '../simulation/random.js';
import type { Cluster } from './cluster.js';
import { persist } from './persist.js';
import type { ClientRecord, Order } from './record.js';

export const ACCOUNTS = Array.from({ length: 32 }, (_, index) => `CHAOS-${index}`);
export const OPENING_MINOR = 50_000_000n;
const OUTSIDE_ACCOUNT = 'DE89370400440532013000';

/** The share of a round's payments that come in its file. */
const IN_FILE = 0.6;
const KINDS = [
  { kind: 'plain', weight: 90 },
  { kind: 'hit', weight: 4 },
  { kind: 'referral', weight: 3 },
  { kind: 'unaffordable', weight: 3 },
] as const;

export const euros = (minor: bigint): Order['request']['amount'] => formatMoney({ minor, currency: 'EUR' });

export async function openBank(cluster: Cluster): Promise<void> {
  const operator = cluster.client('operator', 0);
  await operator.replaceWatchlist('chaos', [{ id: '1', name: LISTED }]);
  await Promise.all(
    ACCOUNTS.map(async (id) => {
      await operator.openAccount({ id, name: 'Account Holder', currency: 'EUR', debitableBy: ['client'] });
      await operator.deposit(id, { correlationId: `opening-${id}`, amount: euros(OPENING_MINOR) });
    }),
  );
}

/** Sends single payments, a file and some cancels. The accounts all pay each other. */
export class Clients {
  constructor(
    private readonly cluster: Cluster,
    private readonly record: ClientRecord,
    private readonly random: Random,
  ) {}

  /** Makes all its choices before it first waits, so that a seed gives the same payments however the run is timed. */
  async sendRound(size: number, overMs: number): Promise<void> {
    const orders = Array.from({ length: size }, (_, index) => this.newOrder(index < size * IN_FILE));
    const inFile = orders.filter((order) => order.inFile);
    const soon = () => setTimeout(this.random.between(0, overMs));
    const file = soon().then(() => this.sendFile(inFile));
    const work = orders.map(async (order) => {
      const sent = order.inFile ? file : soon().then(() => this.pay(order));
      const cancelAfterMs = this.random.between(0, 300);
      const cancels = this.random.chance(order.kind === 'plain' ? 0.03 : 0.25);
      await sent;
      if (cancels) await setTimeout(cancelAfterMs).then(() => this.cancel(order));
    });
    for (const outcome of await Promise.allSettled(work)) {
      if (outcome.status === 'rejected') this.record.surprises.push(String(outcome.reason));
    }
  }

  private newOrder(inFile: boolean): Order {
    const { random, record } = this;
    const { kind } = random.weighted(KINDS);
    const debtorAccount = random.pick(ACCOUNTS);
    const floor = { plain: 0n, hit: 0n, referral: 1_000_000n, unaffordable: 100n * OPENING_MINOR }[kind];
    const amountMinor = floor + BigInt(random.between(1, 20_000));
    const request = {
      correlationId: `chaos-${record.orders.size + 1}`,
      debtorAccount,
      creditorAccount: random.pick([...ACCOUNTS.filter((id) => id !== debtorAccount), OUTSIDE_ACCOUNT]),
      creditorName: kind === 'hit' ? LISTED : 'Harmless Supplies',
      amount: euros(amountMinor),
    };
    const decision = random.pick([
      'approve',
      'approve',
      'reject',
      kind === 'hit' ? 'block' : 'approve',
    ] as const);
    const unsent = {
      acknowledged: false,
      cancelSent: false,
      toldEndings: new Set<string>(),
      acknowledgedVotes: [],
    };
    const order = { request, amountMinor, kind, inFile, decision, ...unsent };
    record.orders.set(request.correlationId, order);
    return order;
  }

  private async pay(order: Order): Promise<void> {
    const { status } = await persist(this.cluster, 'client', (client) => client.pay(order.request));
    this.record.told(order, status);
  }

  private async sendFile(orders: Order[]): Promise<void> {
    const rows = orders.map(
      ({ request: { correlationId, debtorAccount, creditorAccount, creditorName, amount } }) =>
        [correlationId, debtorAccount, creditorAccount, creditorName, amount.value, amount.currency].join(),
    );
    const text = ['correlationId,debtorAccount,creditorAccount,creditorName,amount,currency', ...rows].join(
      '\n',
    );
    const file = await persist(this.cluster, 'client', ({ files }) => files.send(new Blob([text])));
    if (file.status === 'refused') throw new Error(`A file was refused: ${JSON.stringify(file.problems)}`);
    this.record.files.set(file.id, orders);
    for (const order of orders) this.record.told(order, 'processing');
  }

  private async cancel(order: Order): Promise<void> {
    order.cancelSent = true;
    const cancelled = await persist(this.cluster, 'client', (client) =>
      client.cancelPayment(order.request.correlationId),
    ).catch((error: unknown) => {
      // Its file has been accepted, but not yet checked.
      if (!order.inFile || (error as { status?: number }).status !== 404) throw error;
    });
    if (cancelled) this.record.told(order, cancelled.status);
  }
}
