import { setTimeout } from 'node:timers/promises';
import { ApiError, type CountersignClient } from '@countersign/client';
import pLimit from 'p-limit';
import { ACCOUNTS, OPENING_MINOR, euros } from './clients.js';
import { judge, type Outcome } from './judge.js';
import type { ClientRecord, Order } from './record.js';

export interface Verdict {
  breaks: string[];
  /** How many payments came to each ending. */
  endings: Record<string, number>;
}

/** A break that stays for this long, with nothing else getting better, will not heal. */
const STILL_FOR_MS = 75_000;

/** Holds the healed cluster to the clients' record. */
export async function check(auditor: CountersignClient, record: ClientRecord): Promise<Verdict> {
  const reading = new AbortController();
  const events = new Map<string, string[]>();
  const following = followEndings(auditor, events, reading.signal);
  const outcomes = new Map<Order, Outcome>();
  const breaksOf = (order: Order) => [...judge(order, outcomes.get(order) as Outcome)];

  let doubtful = [...record.orders.values()].filter(({ acknowledged }) => acknowledged);
  for (
    let betterAt = performance.now();
    doubtful.length > 0 && performance.now() - betterAt < STILL_FOR_MS;
  ) {
    await setTimeout(1_000);
    await pLimit(8).map(doubtful, async (order) =>
      outcomes.set(order, await outcomeOf(auditor, order, events)),
    );
    const still = doubtful.filter((order) => breaksOf(order).length > 0);
    if (still.length < doubtful.length) betterAt = performance.now();
    doubtful = still;
    // What has changed or been doubled cannot heal, and fails the run as it stands.
    if (doubtful.flatMap(breaksOf).some((found) => /^(changed|doubled:|wrong)/.test(found))) break;
  }

  const ofTheWhole = [
    ...(await checkFiles(auditor, record)),
    ...(await checkBalances(auditor, outcomes)),
    ...(await checkBooks(auditor)),
  ];
  reading.abort();
  await following;
  const endings: Verdict['endings'] = {};
  for (const { payment } of outcomes.values()) {
    const ending = [payment?.status ?? 'lost', payment?.reason ?? []].flat().join(' ');
    endings[ending] = (endings[ending] ?? 0) + 1;
  }
  // All are judged again, since a second ending may have come since.
  const ofPayments = [...outcomes.keys()].flatMap((order) =>
    breaksOf(order).map((found) => `${order.request.correlationId}: ${found}`),
  );
  return { breaks: [...record.surprises, ...ofPayments, ...ofTheWhole], endings };
}

async function followEndings(
  auditor: CountersignClient,
  events: Map<string, string[]>,
  signal: AbortSignal,
): Promise<void> {
  for await (const { correlationId, status } of auditor.watchEvents({
    after: '0',
    saga: 'payment',
    signal,
  })) {
    if (!['processing', 'in_review'].includes(status)) endingsOf(events, correlationId).push(status);
  }
}

function endingsOf(events: Map<string, string[]>, correlationId: string): string[] {
  const endings = events.get(correlationId) ?? [];
  events.set(correlationId, endings);
  return endings;
}

async function outcomeOf(
  auditor: CountersignClient,
  { request, kind }: Order,
  events: Map<string, string[]>,
): Promise<Outcome> {
  const { correlationId } = request;
  const payment = await auditor.getPayment(correlationId).catch(unlessMissing);
  const reviews = kind === 'hit' || kind === 'referral' ? (await auditor.listCases(correlationId)).data : [];
  return {
    payment,
    endingEvents: endingsOf(events, correlationId),
    cases: reviews.filter(({ model }) => model !== 'saga-repair'),
  };
}

async function checkFiles(auditor: CountersignClient, { files }: ClientRecord): Promise<string[]> {
  const found = await pLimit(8).map(files, async ([id, orders]) => {
    const file = await auditor.files.get(id).catch(unlessMissing);
    if (file?.status !== 'completed') return `The file ${id} is ${file?.status ?? 'lost'}.`;
    const { items } = await auditor.files.lines(id, { limit: 1_000 });
    const doubled = items.some(({ reasonCode }) => reasonCode === 'AM05');
    return doubled || file.transactions !== orders.length
      ? `The file ${id} does not hold its own payments, once each.`
      : [];
  });
  return found.flat();
}

/** By the clients' own arithmetic. */
async function checkBalances(auditor: CountersignClient, outcomes: Map<Order, Outcome>): Promise<string[]> {
  const balances = new Map(ACCOUNTS.map((id) => [id, OPENING_MINOR]));
  const add = (id: string, minor: bigint) => balances.set(id, (balances.get(id) ?? 0n) + minor);
  for (const [{ request, amountMinor }, { payment }] of outcomes) {
    if (payment?.status === 'settled' || payment?.status === 'blocked')
      add(request.debtorAccount, -amountMinor);
    if (payment?.status === 'settled') add(request.creditorAccount, amountMinor);
  }
  const found = await pLimit(8).map(ACCOUNTS, async (id) => {
    const { booked, reserved } = await auditor.getAccount(id);
    const expected = euros(balances.get(id) ?? 0n).value;
    if (booked.value === expected && reserved.value === '0.00') return [];
    return `${id} should have ${expected}, but has ${booked.value}, with ${reserved.value} reserved.`;
  });
  return found.flat();
}

async function checkBooks(auditor: CountersignClient): Promise<string[]> {
  const breaks: object[] = [...(await auditor.reconcile()).breaks];
  const [reviews, cases] = await Promise.all([auditor.listOpenReviews(), auditor.listOpenCases()]);
  breaks.push(
    ...reviews.items.map((openReview) => ({ openReview })),
    ...cases.data.map(({ businessKey }) => ({ openCase: businessKey })),
  );
  for (const service of ['payments', 'tasks'] as const) {
    breaks.push(...(await auditor.audit.verify(service)).breaks);
    breaks.push(...(await auditor.listParked(service)).items.map((parked) => ({ parked })));
  }
  return breaks.map((found) => JSON.stringify(found));
}

function unlessMissing(error: unknown): undefined {
  if (error instanceof ApiError && error.status === 404) return undefined;
  throw error;
}
