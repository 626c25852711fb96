import { connectDomains } from '@countersign/domain-catalogue';
import { startStack } from '@countersign/local-stack';
import { createTestDatabase } from '@countersign/testing';
import pg from 'pg';
import { figure, median, type Figure } from '../figure.js';
import { closedLoop } from '../load.js';
import { journal, positionsAndJournal } from './our-books.js';
import { Tally, type Pattern } from './posting.js';
import { TransactionEach } from './transaction-each.js';

interface Load {
  name: string;
  clients: number;
  listLength: number;
}

const SINGLE: Load = { name: '256 callers', clients: 256, listLength: 1 };
const LISTS: Load = { name: 'lists of 1,000', clients: 2, listLength: 1_000 };
const POOL_SIZES = [1, 2, 4, 8, 16, 32, 64];
const ROUNDS = 3;
const SECONDS = 2;

const CASES: { name: string; pattern: Pattern; commitDelayMs: number }[] = [
  { name: 'spread', pattern: 'spread', commitDelayMs: 0 },
  { name: 'hot', pattern: 'hot', commitDelayMs: 0 },
  // As if each commit waited for a replica in another data centre.
  { name: 'hot, 2 ms more a commit', pattern: 'hot', commitDelayMs: 2 },
];

/** Postings, spread and on one hot account, beside a transaction for each. All run in this process, on one server. */
export default async function compareLedger(scale: number): Promise<Figure[]> {
  const seconds = SECONDS * scale;
  const stack = await startStack({ parts: ['postgres'] });
  const closers: (() => Promise<unknown>)[] = [() => stack.stop()];
  const newDatabase = async () => (await createTestDatabase(stack.urls.postgres)).url;
  async function newDomains() {
    const tokens = { token: () => stack.token('payments-service') };
    const connected = await connectDomains({ DATABASE_URL: await newDatabase() }, tokens);
    closers.push(() => connected.close());
    return connected.domains;
  }

  try {
    const peer = await TransactionEach.open(await newDatabase());
    closers.push(() => peer.close());
    const theirs = new Tally(peer);
    const ours = {
      post: new Tally(journal(await newDomains())),
      'reserve, post and book': new Tally(await positionsAndJournal(await newDomains())),
    };

    const figures: Figure[] = [];
    for (const { name, pattern, commitDelayMs } of CASES) {
      await delayCommits(stack.urls.postgres, commitDelayMs);
      await tune(peer, theirs, pattern, seconds);
      const runs = Object.entries(ours).flatMap(([work, tally]) =>
        [SINGLE, LISTS].map((load) => ({ work, tally, load, rates: [] as number[] })),
      );
      const peerRates: number[] = [];
      // The first round warms up.
      for (let round = 0; round <= ROUNDS; round++) {
        peerRates.push(await rateOf(theirs, pattern, SINGLE, seconds));
        for (const { tally, load, rates } of runs) rates.push(await rateOf(tally, pattern, load, seconds));
      }
      const peerRate = median(peerRates.slice(1));
      for (const { work, load, rates } of runs) {
        const rate = median(rates.slice(1));
        const goal = name === 'hot' && work === 'post' ? { atLeast: 20 } : undefined;
        figures.push(
          figure(`ledger, ${name}: ${work}, ${load.name}, per second`, rate, peerRate, rate / peerRate, goal),
        );
      }
    }
    for (const tally of [theirs, ...Object.values(ours)]) await tally.check();
    console.log('On each side, every balance equals what was posted.');
    return figures;
  } finally {
    for (const close of closers.reverse()) await close();
  }
}

async function delayCommits(serverUrl: string, ms: number): Promise<void> {
  const server = new pg.Client(serverUrl);
  await server.connect();
  await server.query(`ALTER SYSTEM SET commit_delay = ${ms * 1_000}`);
  await server.query('ALTER SYSTEM SET commit_siblings = 0');
  await server.query('SELECT pg_reload_conf()');
  await server.end();
}

/** Leaves the peer with the number of connections at which it is fastest. */
async function tune(peer: TransactionEach, tally: Tally, pattern: Pattern, seconds: number): Promise<void> {
  let best = { size: 0, rate: 0 };
  for (const size of POOL_SIZES) {
    await peer.resizePool(size);
    const rate = await rateOf(tally, pattern, SINGLE, seconds);
    if (rate > best.rate) best = { size, rate };
  }
  console.log(`With postings ${pattern}, the peer is fastest with a pool of ${best.size}.`);
  await peer.resizePool(best.size);
}

async function rateOf(
  tally: Tally,
  pattern: Pattern,
  { clients, listLength }: Load,
  seconds: number,
): Promise<number> {
  const send = () => tally.post(pattern, listLength);
  const { perSecond } = await closedLoop({ clients, seconds }, send, () => Promise.resolve());
  return perSecond * listLength;
}
