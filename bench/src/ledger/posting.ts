import { randomInt, randomUUID } from 'node:crypto';

export interface Posting {
  correlationId: string;
  from: string;
  to: string;
  minor: number;
}

/** One of the two sides. A posting that it refuses is an error, since every account has ample funds. */
export interface Books {
  post(postings: Posting[]): Promise<void>;
  /** The balance of each account that has one, in minor units. It throws if the side disagrees with itself. */
  balances(): Promise<Map<string, bigint>>;
}

export const ACCOUNT_IDS = Array.from({ length: 1_000 }, (_, index) => `BENCH-${index}`);
export const OVERDRAFT_MINOR = 10n ** 12n;

export type Pattern = 'spread' | 'hot';

/** When hot, every posting debits the first account. */
export function randomPosting(pattern: Pattern): Posting {
  const { length } = ACCOUNT_IDS;
  const from = pattern === 'hot' ? 0 : randomInt(length);
  const to = (from + randomInt(1, length)) % length;
  return {
    correlationId: randomUUID(),
    from: `BENCH-${from}`,
    to: `BENCH-${to}`,
    minor: randomInt(1, 2_000),
  };
}

/** Notes what was posted to `books`, so that a figure counts only if they are right afterwards. */
export class Tally {
  private readonly expected = new Map<string, number>();

  constructor(private readonly books: Books) {}

  async post(pattern: Pattern, count: number): Promise<void> {
    const postings = Array.from({ length: count }, () => randomPosting(pattern));
    await this.books.post(postings);
    for (const { from, to, minor } of postings) {
      this.expected.set(from, (this.expected.get(from) ?? 0) - minor);
      this.expected.set(to, (this.expected.get(to) ?? 0) + minor);
    }
  }

  async check(): Promise<void> {
    const balances = await this.books.balances();
    for (const id of ACCOUNT_IDS) {
      const [found, expected] = [balances.get(id) ?? 0n, BigInt(this.expected.get(id) ?? 0)];
      if (found !== expected) throw new Error(`Expected ${id} to have ${expected}, but it has ${found}.`);
    }
  }
}
