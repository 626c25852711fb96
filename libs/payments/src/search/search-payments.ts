import { queryWith, sqlState, type Bind, type Database, type Parameter } from '@countersign/database';
import { pageOf } from '@countersign/domain-kit';
import { Refusal } from '@countersign/runtime';
import { RUN_COLUMNS, type Run } from '@countersign/saga-host';
import { PAYMENT } from '../orders/payment-saga.js';
import { AMOUNT, POSITION, field } from './expressions.js';
import type { Search } from './search-request.js';

type Found = Run & { micros: string };

const TIME_LIMIT_S = 5;
const QUERY_CANCELED = '57014';
const NEWEST_FIRST = `ORDER BY created_at DESC, ${POSITION} DESC, correlation_id DESC`;
/** By time, a search for an old file would first read through all payments since. */
const LAST_LINE_FIRST = 'ORDER BY batch_position DESC';

/** A page of payments, newest first. With `initiator`, only those that it sent. */
export async function searchPayments(
  db: Database,
  search: Search,
  initiator: string | undefined,
): Promise<{ runs: Run[]; next: string | undefined }> {
  const rows = await db
    .transaction((tx) => {
      tx.send(`SET LOCAL statement_timeout = '${TIME_LIMIT_S}s'`);
      return queryWith<Found>(tx, (bind) => searchQuery(search, initiator, bind));
    })
    .catch((error: unknown) => {
      if (sqlState(error) !== QUERY_CANCELED) throw error;
      throw new Refusal(
        'too-large',
        `The search took over ${TIME_LIMIT_S} s. Narrow it, for instance by date.`,
      );
    });
  const { items, next } = pageOf(rows, search.limit, (last) => [
    last.micros,
    last.batchPosition ?? 0,
    last.correlationId,
  ]);
  return { runs: items, next: next || undefined };
}

/** One branch for each index that can give its rows in order, so that each stops after a page. */
export function searchQuery(search: Search, initiator: string | undefined, bind: Bind): string {
  const filters = filtersOf(search, initiator, bind).join(' AND ');
  const page = `${search.file === undefined ? NEWEST_FIRST : LAST_LINE_FIRST} LIMIT ${bind(search.limit + 1)}`;
  const branches = branchesOf(search, bind).map(
    (branch) => `(SELECT * FROM run WHERE ${filters} AND ${branch} ${page})`,
  );
  return `
    SELECT ${RUN_COLUMNS}, (extract(epoch FROM created_at) * 1000000)::bigint AS micros
    FROM (${branches.join(' UNION ALL ')}) run ${page}`;
}

function branchesOf({ status, account }: Search, bind: Bind): string[] {
  const [unfinished, ended] = ['ended_at IS NULL', 'ended_at IS NOT NULL'];
  // A payment in review has left its file's chunk, and so is among the few runs that the sweeper walks.
  if (status === 'in_review') return withAccount([`${unfinished} AND NOT in_chunk`], account, bind);
  if (status === 'processing') return withAccount([unfinished], account, bind);
  return withAccount(status ? [ended] : [unfinished, ended], account, bind);
}

function withAccount(branches: string[], account: string | undefined, bind: Bind): string[] {
  if (account === undefined) return branches;
  const [debtor, creditor, id] = [field('debtorAccount'), field('creditorAccount'), bind(account)];
  return branches.flatMap((branch) => [
    `${branch} AND ${debtor} = ${id}`,
    `${branch} AND ${creditor} = ${id} AND ${debtor} <> ${id}`,
  ]);
}

function filtersOf(search: Search, initiator: string | undefined, bind: Bind): string[] {
  const comparisons: [string, Parameter | undefined][] = [
    ['initiator COLLATE "C" =', initiator],
    ['correlation_id =', search.correlationId],
    [`${field('endToEndId')} =`, search.endToEndId],
    ['status =', search.status],
    [`input -> 'amount' ->> 'currency' =`, search.currency],
    [`${AMOUNT} =`, search.amount],
    [`${AMOUNT} >=`, search.minAmount],
    [`${AMOUNT} <=`, search.maxAmount],
    ['created_at >=', search.from],
    ['created_at <', search.to],
    ['batch_id =', search.file],
  ];
  const filters = comparisons.flatMap(([test, value]) =>
    value === undefined ? [] : `${test} ${bind(value)}`,
  );
  if (search.after && search.file !== undefined) {
    filters.push(`batch_position < ${bind(search.after[1])}`);
  } else if (search.after) {
    const [micros, position, id] = search.after;
    const place = `timestamptz 'epoch' + ${bind(`${micros} microseconds`)}::interval, ${bind(position)}`;
    // The first is what an index can seek to.
    filters.push(
      `(created_at, ${POSITION}) <= (${place})`,
      `(created_at, ${POSITION}, correlation_id) < (${place}, ${bind(id)})`,
    );
  }
  return [`saga = '${PAYMENT}'`, ...filters];
}
