import { sql, type Queryable } from '@countersign/database';
import { ageInSeconds, gauges, type Gauges } from '@countersign/telemetry';

const oldestOf = (timer: boolean) => `(
  SELECT min(run_at) FROM jobs
  WHERE timer = ${timer} AND attempts_left > 0 AND NOT suspended AND topic IS NULL AND NOT in_line)`;

const read = sql<{ dead: number; timer: Date | null; async: Date | null }>(`
  SELECT (SELECT count(*)::int FROM jobs WHERE attempts_left = 0) AS dead,
    ${oldestOf(true)} AS timer, ${oldestOf(false)} AS async`);

export function jobGauges(db: Queryable): Gauges {
  const help = {
    dead_letter_jobs: 'Jobs that have used up their attempts.',
    oldest_due_job_age_seconds: 'How long a job has been due with no node taking it.',
  };
  return gauges('jobs', help, async () => {
    const [row] = await db.query(read);
    return {
      dead_letter_jobs: row?.dead ?? 0,
      oldest_due_job_age_seconds: (['timer', 'async'] as const).map((kind) => ({
        labels: { kind },
        value: ageInSeconds(row?.[kind]),
      })),
    };
  });
}
