import { sql, type Queryable } from '@countersign/database';

const HOUR_MS = 3_600_000;
/** Where each band of age begins. */
const BANDS_MS = [0, 1, 4, 24, 72].map((hours) => hours * HOUR_MS);

export interface ReviewAges {
  open: number;
  overdue: number;
  oldestOpenedAt: Date | undefined;
  /** Youngest first. */
  bands: { fromMs: number; inTime: number; overdue: number }[];
}

const byAge = sql<{ band: number; inTime: number; overdue: number; oldest: Date }>(`
  SELECT width_bucket(greatest(0, date_part('epoch', $1 - opened_at) * 1000), $2::float8[]) AS band,
    count(*) FILTER (WHERE due_at >= $1)::int AS "inTime", count(*) FILTER (WHERE due_at < $1)::int AS overdue,
    min(opened_at) AS oldest
  FROM conversation WHERE state = 'open' AND terms ->> 'kind' <> 'notice' GROUP BY 1 ORDER BY 1`);

/** How long the open reviews have waited for people. A repair task is no review. */
export async function reviewAges(db: Queryable, now: Date): Promise<ReviewAges> {
  const rows = await db.query(byAge, [now, BANDS_MS]);
  return {
    open: rows.reduce((sum, { inTime, overdue }) => sum + inTime + overdue, 0),
    overdue: rows.reduce((sum, { overdue }) => sum + overdue, 0),
    oldestOpenedAt: rows.at(-1)?.oldest,
    bands: BANDS_MS.map((fromMs, index) => {
      const { inTime = 0, overdue = 0 } = rows.find(({ band }) => band === index + 1) ?? {};
      return { fromMs, inTime, overdue };
    }),
  };
}
