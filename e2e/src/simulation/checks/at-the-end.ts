import { isDeepStrictEqual } from 'node:util';
import type { TaskSide } from '@countersign/cases';
import { sql, type Queryable } from '@countersign/database';
import type { Customers } from '../actors/customers.js';
import type { Forger } from '../actors/forger.js';
import { readable } from '../world.js';
import { broken } from './broken.js';
import { counts, type Observation } from './observe.js';

const AUDITOR = { subject: 'auditor', roles: ['auditors'] };

const finalEvents = sql<{ id: string; statuses: string[] }>(`
  SELECT correlation_id AS id, array_agg(status ORDER BY id) AS statuses FROM saga.event_outbox GROUP BY 1`);
const balances = sql<{ id: string; booked: number; reserved: number; ledger: number }>(`
  SELECT id, coalesce(booked, 0)::float8 / 100 AS booked, coalesce(reserved, 0)::float8 AS reserved, coalesce(ledger, 0)::float8 / 100 AS ledger
  FROM position_keeping.account
  FULL JOIN (SELECT account_id AS id, sum(amount) AS ledger FROM general_ledger.line GROUP BY 1) lines USING (id) ORDER BY id`);
const limitUsed = sql<{ euros: number }>(
  'SELECT coalesce(sum(used), 0)::float8 / 100 AS euros FROM risk.daily_usage',
);
const parked = sql<{ record: string; cause: string }>(`
  SELECT encode(record, 'hex') AS record, cause FROM saga.seam_parked
  UNION ALL SELECT encode(record, 'hex'), cause FROM tasks.seam_parked ORDER BY cause`);
const instances = sql<{ key: string; ended: boolean; end: string | null }>(
  'SELECT business_key AS key, ended_at IS NOT NULL AS ended, end_element AS end FROM tasks.instances ORDER BY started_at',
);

/** Once no message is on its way, each open review has a process with a task, and the reverse. */
export function checkOpenReviews({ conversations, tasks }: Observation): void {
  const keys = (rows: { id: string; step: string }[]) => new Set(rows.map(({ id, step }) => `${id} ${step}`));
  const asked = keys(conversations.filter(({ state }) => state === 'open'));
  const offered = keys(tasks.filter(({ step }) => step !== ''));
  const lonely = [...asked].find((key) => !offered.has(key)) ?? [...offered].find((key) => !asked.has(key));
  if (lonely) broken('both sides agree', `${lonely} is open on one side only.`);
}

export async function checkEndings(
  db: Queryable,
  { runs }: Observation,
  { orders }: Customers,
): Promise<void> {
  const events = await db.query(finalEvents);
  for (const { id, ended, status } of runs) {
    if (!ended)
      broken('every saga ends', `${id} is still ${status}, and nothing is left that would wake it.`);
    const statuses = events.find((row) => row.id === id)?.statuses ?? [];
    const final = statuses.slice(
      statuses.findIndex((other) => other !== 'processing' && other !== 'in_review'),
    );
    if (!isDeepStrictEqual(final, [status]))
      broken('one final event', `${id} is ${status}, and its events are: ${statuses.join(', ')}.`);
  }
  const lost = orders.find((order) => order.id !== 'loan' && !runs.some(({ id }) => id === order.id));
  if (lost) broken('one saga for each order', `${lost.id} has no saga.`);
}

/** Works the books out again from the orders. */
export async function checkBooks(db: Queryable, { runs }: Observation, customers: Customers): Promise<void> {
  const moved = runs
    .filter(({ funds }) => funds !== 'free')
    .map(({ id, funds }) => ({ ...customers.orderOf(id), to: funds }));
  const total = (orders: typeof moved) => orders.reduce((sum, { euros }) => sum + euros, 0);
  for (const { id, booked, reserved, ledger } of await db.query(balances)) {
    const expected =
      total(moved.filter(({ to }) => to === id)) - total(moved.filter(({ from }) => from === id));
    if (booked !== expected || ledger !== expected || reserved !== 0) {
      broken(
        'the books match the orders',
        `${id} should hold ${expected}, but has ${booked} booked, ${ledger} in the ledger and ${reserved} cents reserved.`,
      );
    }
  }
  const [used] = await db.query(limitUsed);
  const paid = total(moved.filter(({ saga }) => saga === 'payment'));
  if (used?.euros !== paid)
    broken('the books match the orders', `${paid} was paid, but ${used?.euros ?? 0} of the limits is used.`);
}

export async function checkAgreement({ db, cases }: TaskSide, seen: Observation): Promise<void> {
  for (const { id, status } of seen.runs) {
    const asked = seen.conversations.filter((row) => row.id === id);
    if (asked.length === 0) continue;
    const { data } = await cases.list(AUDITOR, { businessKey: id, size: 100 });
    const bySaga = asked.filter(counts).map(({ step, outcome }) => `${step}=${outcome ?? ''}`);
    const byEngine = data
      .filter(({ effect }) => effect?.state === 'counted')
      .map(({ step, outcome }) => `${step}=${outcome ?? ''}`);
    if (!isDeepStrictEqual(bySaga.sort(), byEngine.sort())) {
      broken(
        'both sides agree',
        `For ${id} the saga counted [${bySaga.join()}], and the engine shows [${byEngine.join()}].`,
      );
    }
    const stale = data.find(({ state, saga }) => state === 'open' || saga?.status !== status);
    if (stale) broken('both sides agree', `${id} is ${status}, but its case ${stale.step} does not say so.`);
  }

  for (const { key, ended, end } of await db.query(instances)) {
    if (!ended) broken('both sides agree', `A process of ${key} has not ended.`);
    if (key !== 'application') continue;
    const payments = seen.runs
      .filter(({ id }) => readable(id) === 'loan')
      .map(({ status }) => (status === 'settled' ? 'disbursed' : 'notDisbursed'));
    if (!isDeepStrictEqual(payments, end === 'rejected' ? [] : [end])) {
      broken(
        'both sides agree',
        `The loan ended at ${end ?? 'no end'}, but its payments say [${payments.join()}].`,
      );
    }
  }
}

export async function checkParked(db: Queryable, { badlySigned }: Forger): Promise<void> {
  const rows = await db.query(parked);
  const genuine = rows.find(({ record }) => !badlySigned.includes(record));
  if (genuine) broken('only forgeries are parked', `A well-signed message was parked. ${genuine.cause}`);
  if (rows.length !== badlySigned.length)
    broken('only forgeries are parked', 'A badly signed message was not parked.');
}
