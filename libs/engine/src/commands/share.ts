import {
  sendMerged,
  toJson,
  type Parameter,
  type Statement,
  type Transaction,
  type Write,
} from '@countersign/database';

const PLAIN_READ = /^\s*SELECT\s(?!.*\bFOR (NO KEY |KEY )?(UPDATE|SHARE)\b)/s;

/** It must be run again, in a transaction of its own. */
export class NeedsOwnTransaction extends Error {}

/**
 * One command's share of a transaction. Its writes are held back, so that it can fail alone. It may read until it
 * has written; anything more takes a transaction of its own.
 */
export class Share implements Transaction {
  readonly writes: Write[] = [];
  readonly callbacks: (() => void)[] = [];
  /** It stays so, even if the model catches what is thrown. */
  outgrown = false;

  /** Those who ask the same of one transaction share the answer, in `reads`. */
  constructor(
    private readonly tx: Transaction,
    private readonly reads: Map<string, Promise<unknown[]>>,
  ) {}

  get manager(): never {
    return this.leave();
  }

  async query<Row>(statement: Statement<Row> | string, parameters?: readonly Parameter[]): Promise<Row[]> {
    const text = typeof statement === 'string' ? statement : statement.text;
    if (this.writes.length > 0 || !PLAIN_READ.test(text)) this.leave();
    const key = text + toJson(parameters ?? []);
    const rows = this.reads.get(key) ?? this.tx.query(statement, parameters);
    this.reads.set(key, rows);
    return (await rows) as Row[];
  }

  send(...write: Write): void {
    this.writes.push(write);
  }

  afterCommit(callback: () => void): void {
    this.callbacks.push(callback);
  }

  leave(): never {
    this.outgrown = true;
    throw new NeedsOwnTransaction();
  }
}

/** Sends what the shares held back, with one statement for each kind of write. */
export function sendShares(tx: Transaction, shares: Share[]): void {
  sendMerged(
    tx,
    shares.map(({ writes }) => writes),
  );
  for (const { callbacks } of shares) for (const callback of callbacks) tx.afterCommit(callback);
}

/** Does each work, on instances of its own, in a share of `tx`. If one fails or outgrows its share, all fail. */
export async function inShares(
  tx: Transaction,
  works: ((share: Transaction) => Promise<void>)[],
): Promise<void> {
  const reads = new Map<string, Promise<unknown[]>>();
  const shares = await Promise.all(
    works.map(async (work) => {
      const share = new Share(tx, reads);
      await work(share);
      return share.outgrown ? share.leave() : share;
    }),
  );
  sendShares(tx, shares);
}
