import type { Parameter, Queryable } from '@countersign/database';
import type { Bind } from '../queries/filters.js';
import type { Selection } from './views.js';
import { wordsOf } from './words.js';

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

/** Counting is linear, so it stops this far past the page. A search also looks this far before it tries its index. */
const AHEAD = 1_000;
const RANKS = 'task_id, due_at, priority, amount';

export async function readPage(db: Queryable, selection: Selection, window: Window): Promise<Found> {
  const [ids, counted] = await Promise.all([
    readIds(db, selection, window),
    count(db, selection, window.start + AHEAD),
  ]);
  return { ...counted, ids };
}

export async function readIds(
  db: Queryable,
  selection: Selection,
  { sort, start, size }: Window,
): Promise<string[]> {
  const rows = await run<{ task_id: string }>(
    db,
    (bind) =>
      `${heads(selection, RANKS, sort, start + size, bind)} OFFSET ${bind(start)} LIMIT ${bind(size)}`,
  );
  return rows.map((row) => row.task_id);
}

export async function count(db: Queryable, selection: Selection, most = AHEAD): Promise<Count> {
  const [{ seen, total } = { seen: 0, total: 0 }] = await run<{ seen: number; total: number }>(
    db,
    (bind) => `SELECT count(*)::int AS seen, count(DISTINCT task_id)::int AS total FROM (
      SELECT task_id FROM ${inLanes(selection, 'task_id', 'deadline', most + 1, bind)} LIMIT ${bind(most + 1)}) counted`,
  );
  return seen > most ? { total: Math.min(total, most), totalIsLowerBound: true } : { total };
}

/**
 * Finds the tasks that have every word of `text`. If none has, its last word may be the start of one. A common word
 * fills the page from the head of the view, and the index has few entries for any other.
 */
export async function search(
  db: Queryable,
  selection: Selection,
  text: string,
  window: Window,
): Promise<Found> {
  const { sort, start, size } = window;
  const whole = wordsOf(text).join(' & ');
  const depth = start + AHEAD;
  const answer = (matching: string) => `
    SELECT count(*)::int AS total,
      coalesce((array_agg(task_id ORDER BY ${ORDERS[sort]}))[${start + 1}:${start + size}], '{}') AS ids
    FROM (${matching}) matching`;

  for (const words of whole ? [whole, `${whole}:*`] : []) {
    const [near] = await run<Found & { seen: number }>(
      db,
      (bind) => `WITH head AS (${heads(selection, `${RANKS}, words`, sort, depth, bind)} LIMIT ${bind(depth)})
        SELECT *, (SELECT count(*)::int FROM head) AS seen
        FROM (${answer(`SELECT * FROM head WHERE words @@ ${bind(words)}::tsquery`)}) near`,
    );
    if (near && near.seen === depth && near.total > start + size) {
      return { ids: near.ids, total: near.total, totalIsLowerBound: true };
    }
    const [found] =
      near && near.seen < depth
        ? [near]
        : await run<Found>(db, (bind) =>
            answer(`SELECT DISTINCT ${RANKS} FROM (SELECT * FROM inbox WHERE words @@ ${bind(words)}::tsquery OFFSET 0) q
              WHERE lane = ANY (${bind(keysOf(selection))}) AND ${testsOf(selection, bind)}`),
          );
    if (found?.total) return { ids: found.ids, total: found.total };
  }
  return { ids: [], total: 0 };
}

/** The first of each lane, merged. A task that is offered to two of a person's groups comes once. */
function heads(selection: Selection, columns: string, sort: Order, depth: number, bind: Bind): string {
  return `SELECT DISTINCT ON (${ORDERS[sort].replace(/ DESC| NULLS LAST/g, '')}) ${columns}
    FROM ${inLanes(selection, columns, sort, depth, bind)} ORDER BY ${ORDERS[sort]}`;
}

function inLanes(selection: Selection, columns: string, sort: Order, depth: number, bind: Bind): string {
  return `unnest(${bind(keysOf(selection))}::text[]) wanted (key), LATERAL (
    SELECT ${columns} FROM inbox q WHERE lane = wanted.key AND ${testsOf(selection, bind)}
    ORDER BY ${ORDERS[sort]} LIMIT ${bind(depth)}) head`;
}

const keysOf = ({ lanes }: Selection) => lanes.map(({ key }) => key);
const testsOf = ({ tests }: Selection, bind: Bind) => tests.map((test) => test(bind)).join(' AND ') || 'true';

/** Never prepared: whether to walk an order or a range of deadlines depends on the values. */
function run<Row>(db: Queryable, write: (bind: Bind) => string): Promise<Row[]> {
  const parameters: Parameter[] = [];
  const text = write((value) => `$${parameters.push(value)}`);
  return db.query<Row>(text, parameters);
}
