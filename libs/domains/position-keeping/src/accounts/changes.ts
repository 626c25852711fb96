import { isDeepStrictEqual } from 'node:util';
import type { positionKeeping } from '@countersign/contracts';
import { sql, toJson, type Database, type Transaction } from '@countersign/database';
import { conflict, digestOf, pageOf, type Outcome, type newAccount } from '@countersign/domain-kit';
import { formatMoney } from '@countersign/money';
import { Refusal } from '@countersign/runtime';
import type { z } from 'zod';
import { SELECT_POSITIONS, toPosition, type Position, type PositionRow, type Terms } from './position.js';
import { decideChange, type Change } from './terms.js';

export type Opening = z.output<typeof newAccount> & { actor: string | undefined };

interface ChangeRow extends Omit<Terms, 'overdraftMinor'> {
  number: number;
  action: string;
  actor: string | null;
  reason: string | null;
  at: Date;
  overdraftMinor: string;
  currency: string;
}

const insert = sql(`
  WITH asked AS (
    SELECT * FROM json_to_recordset($1)
      a(id text, name text, currency text, "debitableBy" text[], digest text, "overdraftMinor" bigint, actor text)
  ), opened AS (
    INSERT INTO account (id, name, currency, debitable_by, digest, overdraft_limit)
    SELECT id, name, currency, "debitableBy", digest, "overdraftMinor" FROM asked ORDER BY id
    ON CONFLICT DO NOTHING RETURNING id
  )
  INSERT INTO account_change
  SELECT id, 1, 'open', actor, NULL, $2, 'open', false, "debitableBy", "overdraftMinor" FROM asked
  WHERE (id IN (SELECT id FROM opened)) IS TRUE`);

const digests = sql<{ id: string; digest: string }>('SELECT id, digest FROM account WHERE id = ANY ($1)');

const lock = sql<PositionRow>(`${SELECT_POSITIONS} WHERE id = $1 FOR UPDATE`);

const lastChange = sql<Pick<ChangeRow, 'number' | 'reason'>>(
  'SELECT number, reason FROM account_change WHERE account_id = $1 ORDER BY number DESC LIMIT 1',
);

const save = sql(`
  WITH changed AS (
    UPDATE account SET status = $7, allow_credits = $8, debitable_by = $9, overdraft_limit = $10 WHERE id = $1
  )
  INSERT INTO account_change VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)`);

const changesAfter = sql<ChangeRow>(`
  SELECT number, action, actor, reason, at, status, allow_credits AS "allowCredits", debitable_by AS "debitableBy",
    overdraft_limit AS "overdraftMinor", (SELECT currency FROM account WHERE id = $1)
  FROM account_change WHERE account_id = $1 AND number > $2 ORDER BY number LIMIT $3`);

export async function openAccounts(
  tx: Transaction,
  openings: Opening[],
  now: Date,
): Promise<Partial<Outcome>[]> {
  const rows = openings.map(({ overdraftLimit, ...account }) => {
    const overdraftMinor = overdraftLimit?.minor ?? 0n;
    const digest = digestOf(account.name, account.currency, account.debitableBy.toSorted(), overdraftMinor);
    return { ...account, overdraftMinor, digest };
  });
  tx.send(insert, [toJson(rows), now]);
  const stored = await tx.query(digests, [rows.map(({ id }) => id)]);
  const byId = new Map(stored.map(({ id, digest }) => [id, digest]));
  return rows.map(({ id, digest }) => (byId.get(id) === digest ? {} : conflict));
}

/** It takes the lock that reservations and bookings take, so each of those is wholly before it or after it. */
export async function changeAccount(
  tx: Transaction,
  { accountId, actor }: { accountId: string; actor: string },
  change: Change,
  clock: () => Date,
): Promise<Position> {
  const [[row], [last]] = await Promise.all([tx.query(lock, [accountId]), tx.query(lastChange, [accountId])]);
  if (!row || !last) throw new Refusal('not-found', 'There is no account with that id.');
  const before = toPosition(row);
  const after = { ...before, ...decideChange(change, before) };

  const reason = 'reason' in change ? change.reason : null;
  // Whoever unfreezes an account must see every ground on which it was frozen.
  const furtherGround = change.action === 'freeze' && reason !== last.reason;
  if (furtherGround || !isDeepStrictEqual(before, after)) {
    const terms = [after.status, after.allowCredits, after.debitableBy, after.overdraftMinor];
    tx.send(save, [accountId, last.number + 1, change.action, actor, reason, clock(), ...terms]);
  }
  return after;
}

export async function findChanges(
  db: Database,
  { accountId, after = 0, limit }: { accountId: string; after?: number | undefined; limit: number },
): Promise<positionKeeping.RetrieveAccountChangesResponse> {
  const rows = await db.query(changesAfter, [accountId, after, limit + 1]);
  const { items, next } = pageOf(rows, limit, ({ number }) => number);
  const changes = items.map((row) => ({
    action: row.action,
    actor: row.actor ?? undefined,
    reason: row.reason ?? undefined,
    at: row.at,
    status: row.status,
    allowCredits: row.allowCredits || undefined,
    debitableBy: row.debitableBy,
    overdraftLimit: formatMoney({ minor: BigInt(row.overdraftMinor), currency: row.currency }),
  }));
  return { changes, next };
}
