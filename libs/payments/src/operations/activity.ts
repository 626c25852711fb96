import { sql, type Database } from '@countersign/database';
import { BAND_RATIO, UNTIMED, tallyEndings } from './tally.js';

const MINUTE_MS = 60_000;

export const PERIODS = {
  hour: { buckets: 60, bucketMs: MINUTE_MS },
  day: { buckets: 48, bucketMs: 30 * MINUTE_MS },
  week: { buckets: 56, bucketMs: 180 * MINUTE_MS },
};

export type Period = keyof typeof PERIODS;

export interface Endings {
  outcomes: Record<string, number>;
  /** Of the single payments that no person had to see. */
  latencyMs: { p50: number; p99: number } | undefined;
}

export interface Activity extends Endings {
  bucketMs: number;
  /** Oldest first. The last is still filling. */
  buckets: (Endings & { from: Date })[];
}

interface Tally {
  bucket: number;
  status: string;
  band: number;
  payments: number;
}

const talliesSince = sql<Tally>(`
  SELECT floor(date_part('epoch', minute - $1) * 1000 / $2)::int AS bucket, status, latency_band AS band,
    sum(payments)::float8 AS payments
  FROM payment_tally WHERE minute >= $1 GROUP BY 1, 2, 3 ORDER BY band`);

/** The payments that ended in a period, by when they did. */
export async function activityOf(db: Database, period: Period, now: Date): Promise<Activity> {
  const { buckets, bucketMs } = PERIODS[period];
  const start = (Math.floor(now.getTime() / bucketMs) - buckets + 1) * bucketMs;
  await tallyEndings(db);
  const tallies = (await db.query(talliesSince, [new Date(start), bucketMs])).filter(
    ({ bucket }) => bucket < buckets,
  );
  return {
    ...endingsOf(tallies),
    bucketMs,
    buckets: Array.from({ length: buckets }, (_, index) => ({
      from: new Date(start + index * bucketMs),
      ...endingsOf(tallies.filter(({ bucket }) => bucket === index)),
    })),
  };
}

function endingsOf(tallies: Tally[]): Endings {
  const outcomes: Record<string, number> = { settled: 0, rejected: 0, cancelled: 0, blocked: 0 };
  for (const { status, payments } of tallies) outcomes[status] = (outcomes[status] ?? 0) + payments;
  const timed = tallies.filter(({ band }) => band !== UNTIMED);
  const latencyMs =
    timed.length > 0 ? { p50: percentile(timed, 0.5), p99: percentile(timed, 0.99) } : undefined;
  return { outcomes, latencyMs };
}

/** `timed` is in the order of its bands. */
function percentile(timed: Tally[], share: number): number {
  let left = share * timed.reduce((sum, { payments }) => sum + payments, 0);
  const { band = 0 } = timed.find(({ payments }) => (left -= payments) <= 0) ?? {};
  return Math.round(BAND_RATIO ** band);
}
