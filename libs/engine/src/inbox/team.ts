import { Roles, hasRole, requireAccess, type Caller } from '@countersign/auth';
import { sql } from '@countersign/database';
import { principal, sightOf } from '../access.js';
import type { EngineContext } from '../context.js';
import { findLanes } from './lanes.js';

export interface Person {
  subject: string;
  name: string | null;
  roles: string[];
  seenAt: Date;
}

export interface Load {
  name: string;
  open: number;
  overdue: number;
  /** Counting stopped early. */
  isLowerBound: boolean;
  nextDue: Date | null;
  byCause: Record<string, number>;
}

const MAX_PEOPLE = 2_000;
const COUNTED_PER_LANE = 10_000;

const laneLoads = sql<{ key: string; open: number; overdue: number; first: Date | null }>(`
  SELECT key, count(*)::int AS open, count(*) FILTER (WHERE due_at < $2)::int AS overdue, min(due_at) AS first
  FROM unnest($1::text[]) wanted (key),
    LATERAL (SELECT due_at FROM inbox WHERE lane = key ORDER BY due_at LIMIT ${COUNTED_PER_LANE}) head
  GROUP BY key ORDER BY first`);

/** Who works here, and how much each has. The sign-in provider is never asked: a person is known once they call. */
export class Team {
  constructor(private readonly context: EngineContext) {}

  /** Customers are not recorded. */
  async introduce(caller: Caller): Promise<void> {
    if (hasRole(caller, Roles.payments) && !isStaff(caller)) return;
    await this.context.db.query(
      `INSERT INTO people VALUES ($1, $2, $3, $4)
       ON CONFLICT (subject) DO UPDATE SET name = excluded.name, roles = excluded.roles, seen_at = excluded.seen_at`,
      [caller.subject, caller.name ?? null, [...caller.roles], new Date(this.context.now())],
    );
  }

  /** The latest first. Somebody whose roles show them no work of others gets nobody. */
  async people(caller: Caller): Promise<Person[]> {
    if (!isStaff(caller)) return [];
    return this.context.db.query<Person>(
      `SELECT subject, name, roles, seen_at AS "seenAt" FROM people ORDER BY seen_at DESC LIMIT ${MAX_PEOPLE}`,
    );
  }

  /** What each person holds, and what waits for each group. The earliest deadline comes first. */
  async load(caller: Caller): Promise<{ people: Load[]; groups: Load[] }> {
    requireAccess(caller, [Roles.supervisors, Roles.auditors]);
    const { db, now } = this.context;
    const lanes = new Map((await findLanes(db)).map((lane) => [lane.key, lane]));
    const counted = await db.query(laneLoads, [[...lanes.keys()], new Date(now())]);

    const loadsUnder = (prefix: string) => {
      const loads = new Map<string, Load>();
      for (const { key, open, overdue, first } of counted) {
        const lane = lanes.get(key);
        if (!lane?.principal.startsWith(prefix)) continue;
        const name = lane.principal.slice(prefix.length);
        const load = loads.get(name) ?? {
          name,
          open: 0,
          overdue: 0,
          isLowerBound: false,
          nextDue: first,
          byCause: {},
        };
        loads.set(name, {
          ...load,
          open: load.open + open,
          overdue: load.overdue + overdue,
          isLowerBound: load.isLowerBound || open === COUNTED_PER_LANE,
          byCause: { ...load.byCause, [lane.cause]: open },
        });
      }
      return [...loads.values()];
    };
    return { people: loadsUnder(principal.assignee('')), groups: loadsUnder(principal.group('')) };
  }
}

function isStaff(caller: Caller): boolean {
  const { reviews, others } = sightOf(caller);
  return reviews || others;
}
