import type { domain, positionKeeping } from '@countersign/contracts';
import { sql, type Database } from '@countersign/database';
import { pageOf } from '@countersign/domain-kit';
import { formatMoney } from '@countersign/money';
import { SELECT_POSITIONS, availableMinor, toPosition, type Position, type PositionRow } from './position.js';

export interface AccountFilter {
  debitableBy?: string | undefined;
  status?: string | undefined;
  after?: string | undefined;
  limit: number;
}

const find = sql<PositionRow>(`${SELECT_POSITIONS} WHERE id = ANY ($1)`);

const discrepancies = `
  WITH movement AS (
    SELECT debtor_account AS id, amount, credit_account IS NOT NULL AND booking_refusal IS NULL AS booked, credit_account
    FROM reservation WHERE digest IS NOT NULL AND refusal IS NULL AND released_at IS NULL
  ), logged AS (
    SELECT id, sum(booked) AS booked, sum(reserved) AS reserved FROM (
      SELECT id, CASE WHEN booked THEN -amount ELSE 0 END AS booked, CASE WHEN booked THEN 0 ELSE amount END AS reserved
      FROM movement
      UNION ALL SELECT credit_account, amount, 0 FROM movement WHERE booked
    ) sides GROUP BY id
  )
  SELECT id AS "accountId",
    format('In minor units it shows %s booked and %s reserved, but its bookings come to %s and its reservations to %s.',
      account.booked, account.reserved, coalesce(logged.booked, 0), coalesce(logged.reserved, 0)) AS detail
  FROM account FULL JOIN logged USING (id)
  WHERE (account.booked, account.reserved) IS DISTINCT FROM (coalesce(logged.booked, 0), coalesce(logged.reserved, 0))
  ORDER BY id LIMIT 1000`;

export async function findAccounts(
  db: Database,
  ids: string[],
): Promise<positionKeeping.FinancialPositionLog[]> {
  return (await db.query(find, [ids])).map(toPosition).map(toPositionLog);
}

export async function listAccounts(
  db: Database,
  { debitableBy, status, after = '', limit }: AccountFilter,
): Promise<positionKeeping.RetrieveAccountsResponse> {
  // Planned afresh, since the best index depends on the filters and on how many accounts a subject has.
  const rows = await db.query<PositionRow>(
    `${SELECT_POSITIONS} WHERE id > $1 AND ($2::text IS NULL OR debitable_by @> ARRAY[$2])
       AND ($3::text IS NULL OR status = $3) ORDER BY id LIMIT $4`,
    [after, debitableBy ?? null, status ?? null, limit + 1],
  );
  const { items, next } = pageOf(rows, limit, ({ id }) => id);
  return { accounts: items.map(toPosition).map(toPositionLog), next };
}

export function findDiscrepancies(db: Database): Promise<domain.Discrepancy[]> {
  return db.snapshot((tx) => tx.query(discrepancies));
}

export function toPositionLog(position: Position): positionKeeping.FinancialPositionLog {
  const { id, name, currency, status, debitableBy } = position;
  const amount = (minor: bigint) => formatMoney({ minor, currency });
  return {
    id,
    name,
    currency,
    status,
    allowCredits: position.allowCredits || undefined,
    debitableBy,
    booked: amount(position.bookedMinor),
    reserved: amount(position.reservedMinor),
    overdraftLimit: amount(position.overdraftMinor),
    available: amount(availableMinor(position)),
  };
}
