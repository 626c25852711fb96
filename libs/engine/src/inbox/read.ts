import { queryWith, type Bind, type Queryable, type Transaction } from '@countersign/database';
import type { Selection } from './views.js';

/** Each has an index within a lane. */
export const ORDERS = {
  deadline: 'due_at, task_id',
  oldest: 'task_id',
  newest: 'task_id DESC',
  amount: 'amount DESC NULLS LAST, task_id',
  priority: 'priority DESC, task_id',
};
export type Order = keyof typeof ORDERS;

export interface Count {
  total: number;
  totalIsLowerBound?: true;
}

export interface Found extends Count {
  ids: string[];
}

export interface Window {
  sort: Order;
  start: number;
  size: number;
}

/** How each lane is read: in which order, and how far. */
interface Walk {
  sort: Order;
  depth: number;
}

/** Counting is linear, so it stops this far past the page. */
export const AHEAD = 1_000;
export const RANKS = 'task_id, due_at, priority, amount';

/**
 * Call this first. The planner guesses every lane to be of average length, and would read and sort one that it takes
 * for short. A backlog is in a few lanes, so it must always walk the index.
 */
export function walkIndexes(tx: Transaction): void {
  tx.send('SET LOCAL enable_sort = off');
}

export async function readPage(db: Queryable, selection: Selection, window: Window): Promise<Found> {
  const most = window.start + AHEAD;
  const counting = count(db, selection, most);
  // Any order but the deadline's would pass through a whole lane in search of a few overdue tasks.
  const few = selection.endsAtDeadline && !(await counting).totalIsLowerBound;
  const [ids, counted] = await Promise.all([
    readIds(db, selection, window, few ? { sort: 'deadline', depth: most } : undefined),
    counting,
  ]);
  return { ...counted, ids };
}

export async function readIds(
  db: Queryable,
  selection: Selection,
  { sort, start, size }: Window,
  walk: Walk = { sort, depth: start + size },
): Promise<string[]> {
  const rows = await queryWith<{ task_id: string }>(
    db,
    (bind) => `${heads(selection, RANKS, sort, walk, bind)} OFFSET ${bind(start)} LIMIT ${bind(size)}`,
  );
  return rows.map((row) => row.task_id);
}

export async function count(db: Queryable, selection: Selection, most = AHEAD): Promise<Count> {
  const [{ seen, total } = { seen: 0, total: 0 }] = await queryWith<{ seen: number; total: number }>(
    db,
    (bind) => `SELECT count(*)::int AS seen, count(DISTINCT task_id)::int AS total FROM (
      SELECT task_id FROM ${inLanes(selection, 'task_id', { sort: 'deadline', depth: most + 1 }, bind)} LIMIT ${bind(most + 1)}) counted`,
  );
  return seen > most ? { total: Math.min(total, most), totalIsLowerBound: true } : { total };
}

/** The first of each lane, merged. A task that is offered to two of a person's groups comes once. */
export function heads(selection: Selection, columns: string, sort: Order, walk: Walk, bind: Bind): string {
  return `SELECT DISTINCT ON (${ORDERS[sort].replace(/ DESC| NULLS LAST/g, '')}) ${columns}
    FROM ${inLanes(selection, columns, walk, bind)} ORDER BY ${ORDERS[sort]}`;
}

function inLanes(selection: Selection, columns: string, { sort, depth }: Walk, bind: Bind): string {
  return `unnest(${bind(keysOf(selection))}::text[]) wanted (key), LATERAL (
    SELECT ${columns} FROM inbox q WHERE lane = wanted.key AND ${testsOf(selection, bind)}
    ORDER BY ${ORDERS[sort]} LIMIT ${bind(depth)}) head`;
}

export const keysOf = ({ lanes }: Selection) => lanes.map(({ key }) => key);
export const testsOf = ({ tests }: Selection, bind: Bind) =>
  tests.map((test) => test(bind)).join(' AND ') || 'true';
