import { randomUUID } from 'node:crypto';
import { sql, sqlState, type Database, type Queryable } from '@countersign/database';

export interface LeasedJob {
  id: string;
  /** Null for a timer that starts a process. */
  rootId: string | null;
  elementId: string;
  timer: boolean;
  callsHandler: boolean;
  lease: string;
}

/** Timers and async work are taken apart, so that a backlog of one never delays the other. */
export function topicOf({ timer }: { timer: boolean }): 'timers' | 'jobs' {
  return timer ? 'timers' : 'jobs';
}

export function storableFailure(message: string): string {
  return message.slice(0, 4_000).replaceAll('\0', '');
}

/** Of a job that fails now. */
export const NEXT_PAUSE_MS =
  'pauses_ms[greatest(1, least(attempts - attempts_left + 1, cardinality(pauses_ms)))]';

const LEASED = `RETURNING id, root_id AS "rootId", element_id AS "elementId", timer, calls_handler AS "callsHandler", lease`;

const leaseDue = sql<LeasedJob>(`
  WITH due AS (
    SELECT id, run_at, CASE WHEN exclusive THEN root_id ELSE id END AS one_of FROM jobs j
    WHERE timer = $1 AND attempts_left > 0 AND NOT suspended AND topic IS NULL AND NOT in_line AND run_at <= $2 AND NOT (exclusive AND EXISTS (
      SELECT FROM jobs held WHERE held.root_id = j.root_id AND held.exclusive AND held.lease IS NOT NULL AND held.id <> j.id))
    ORDER BY run_at LIMIT $3 FOR UPDATE SKIP LOCKED)
  UPDATE jobs SET lease = $4, run_at = $5
  WHERE id = ANY (ARRAY(SELECT DISTINCT ON (one_of) id FROM due ORDER BY one_of, run_at, id)) ${LEASED}`);

const leaseOne = sql<LeasedJob>(`
  UPDATE jobs SET lease = $2, run_at = $3, in_line = false WHERE id = $1 AND lease IS NULL AND attempts_left > 0 AND NOT suspended AND topic IS NULL ${LEASED}`);

const nextDue = sql<{ at: Date | null }>(
  'SELECT min(run_at) AS at FROM jobs WHERE timer = $1 AND attempts_left > 0 AND NOT suspended AND topic IS NULL AND NOT in_line AND run_at > $2',
);

/** A job that is locked is committing, and needs no more time. */
const renew = sql(`
  UPDATE jobs SET run_at = $3
  WHERE id IN (SELECT id FROM jobs WHERE id = ANY($1) AND lease = ANY($2) FOR UPDATE SKIP LOCKED)`);

const holds = sql<object>('SELECT FROM jobs WHERE id = $1 AND lease = $2 FOR UPDATE');

const heldNow = sql<{ id: string; lease: string | null }>(
  'SELECT id, lease FROM jobs WHERE id = ANY($1) FOR UPDATE SKIP LOCKED',
);

const fail = sql<{ attempts_left: number }>(`
  UPDATE jobs SET lease = NULL, attempts_left = attempts_left - 1, failure = $3, moved_at = NULL,
    run_at = $4::timestamptz + ${NEXT_PAUSE_MS} * interval '1 millisecond'
  WHERE id = $1 AND lease = $2 RETURNING attempts_left`);

/** Leases on jobs. A lease that is not renewed runs out, and then any node may take the job. */
export class JobStore {
  constructor(
    private readonly db: Database,
    private readonly now: () => number,
    readonly leaseMs: number,
  ) {}

  /** `restMs` is how long it is until another job falls due, if one will. */
  async leaseDue(timer: boolean, limit: number): Promise<{ jobs: LeasedJob[]; restMs: number | undefined }> {
    const now = new Date(this.now());
    const jobs = await unlessBeaten(
      this.db.query(leaseDue, [timer, now, limit, randomUUID(), this.leaseEnd()]),
    );
    if (jobs?.length !== 0) return { jobs: jobs ?? [], restMs: 0 };
    const [next] = await this.db.query(nextDue, [timer, now]);
    return { jobs, restMs: next?.at ? next.at.getTime() - this.now() : undefined };
  }

  /** Whether or not it is due. */
  async leaseOne(id: string): Promise<LeasedJob | undefined> {
    return (await unlessBeaten(this.db.query(leaseOne, [id, randomUUID(), this.leaseEnd()])))?.[0];
  }

  async renew(jobs: LeasedJob[]): Promise<void> {
    await this.db.query(renew, [jobs.map(({ id }) => id), jobs.map(({ lease }) => lease), this.leaseEnd()]);
  }

  /** Fences a stale worker. If this says yes, nobody takes the job until `tx` ends. */
  async stillHolds(tx: Queryable, { id, lease }: LeasedJob): Promise<boolean> {
    return (await tx.query(holds, [id, lease])).length > 0;
  }

  /** The same for several, without waiting: a job that another has locked is left out. */
  async thoseHeld(tx: Queryable, jobs: LeasedJob[]): Promise<Set<LeasedJob>> {
    const rows = await tx.query(heldNow, [jobs.map(({ id }) => id)]);
    const leases = new Map(rows.map(({ id, lease }) => [id, lease]));
    return new Set(jobs.filter(({ id, lease }) => leases.get(id) === lease));
  }

  /** Uses up an attempt. Returns how many are left, or undefined if the lease was lost. */
  async fail(db: Queryable, { id, lease }: LeasedJob, failure: string): Promise<number | undefined> {
    const [row] = await db.query(fail, [id, lease, storableFailure(failure), new Date(this.now())]);
    return row?.attempts_left;
  }

  private leaseEnd(): Date {
    return new Date(this.now() + this.leaseMs);
  }
}

/** Undefined if another node leased an exclusive job of the same instance in the same moment. */
async function unlessBeaten(leasing: Promise<LeasedJob[]>): Promise<LeasedJob[] | undefined> {
  try {
    return await leasing;
  } catch (error) {
    if (['23505', '40P01'].includes(sqlState(error) ?? '')) return undefined;
    throw error;
  }
}
