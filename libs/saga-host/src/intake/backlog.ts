import { sql, type Queryable } from '@countersign/database';
import { Refusal } from '@countersign/runtime';

/** While it is full, the table is counted no more often than this. */
const RECOUNT_MS = 200;

const countBusy = sql<{ count: number }>(`
  SELECT count(*)::int FROM (
    SELECT FROM run WHERE saga = $1 AND ended_at IS NULL AND status = 'processing' AND batch_id IS NULL LIMIT $2) busy`);

interface Estimate {
  /** The last count, and all that this process has admitted since. */
  atMost: number;
  /** Admitted, and not yet in the table. */
  arriving: Set<Promise<unknown>>;
  foundFullAt: number;
  counting?: Promise<void> | undefined;
}

/**
 * Bounds how many runs of each saga are processing, since a caller that has its answer leaves its run behind.
 * It counts the table only when its estimate says "full", so each further node can add as many again.
 */
export class Backlog {
  private readonly estimates = new Map<string, Estimate>();

  constructor(
    private readonly db: Queryable,
    private readonly limit: number,
  ) {}

  /** Calls `store`, or throws a `Refusal`. */
  async admit<Result>(saga: string, store: () => Promise<Result>): Promise<Result> {
    const estimate = this.estimates.get(saga) ?? {
      atMost: this.limit,
      arriving: new Set(),
      foundFullAt: -Infinity,
    };
    this.estimates.set(saga, estimate);
    if (estimate.atMost >= this.limit && performance.now() - estimate.foundFullAt > RECOUNT_MS)
      await (estimate.counting ??= this.recount(saga, estimate).finally(
        () => (estimate.counting = undefined),
      ));
    if (estimate.atMost >= this.limit) {
      const message = `${this.limit} runs of the saga ${saga} are still processing. Nothing was stored; try again in a second.`;
      throw new Refusal('overloaded', message);
    }
    estimate.atMost++;
    const storing = store();
    estimate.arriving.add(storing);
    try {
      return await storing;
    } finally {
      estimate.arriving.delete(storing);
    }
  }

  private async recount(saga: string, estimate: Estimate): Promise<void> {
    // Nothing more is admitted meanwhile, so after this the table has them all.
    await Promise.allSettled(estimate.arriving);
    const [busy] = await this.db.query(countBusy, [saga, this.limit]);
    estimate.atMost = busy?.count ?? 0;
    if (estimate.atMost >= this.limit) estimate.foundFullAt = performance.now();
  }
}
