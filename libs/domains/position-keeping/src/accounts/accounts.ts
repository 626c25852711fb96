import type { domain, positionKeeping } from '@countersign/contracts';
import { sql, type Database } from '@countersign/database';
import { conflict, digestOf, type Outcome } from '@countersign/domain-kit';
import { formatMoney } from '@countersign/money';
import { AccountEntity, type AccountRow } from './account.entity.js';

const find = sql<AccountRow>(`
  SELECT id, name, currency, debitable_by AS "debitableBy", booked, reserved FROM account WHERE id = ANY ($1)`);

const discrepancies = `
  WITH movement AS (
    SELECT debtor_account AS id, amount, credit_account IS NOT NULL AND booking_refusal IS NULL AS booked, credit_account
    FROM reservation WHERE digest IS NOT NULL AND refusal IS NULL AND NOT released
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

export class Accounts {
  constructor(private readonly db: Database) {}

  async open(accounts: positionKeeping.NewAccount[]): Promise<Partial<Outcome>[]> {
    const rows = accounts.map((account) => ({
      ...account,
      digest: digestOf(account.name, account.currency, account.debitableBy.toSorted()),
    }));
    const repository = this.db.orm.getRepository(AccountEntity);
    await repository.createQueryBuilder().insert().values(rows).orIgnore().updateEntity(false).execute();
    const stored = await repository
      .createQueryBuilder()
      .whereInIds(rows.map(({ id }) => id))
      .getMany();
    const digests = new Map(stored.map(({ id, digest }) => [id, digest]));
    return rows.map(({ id, digest }) => (digests.get(id) === digest ? {} : conflict));
  }

  async setDebitableBy(id: string, debitableBy: string[]): Promise<void> {
    await this.db.orm.getRepository(AccountEntity).update({ id }, { debitableBy });
  }

  /** On each payment's path, so it is a prepared statement. */
  async find(ids: string[]): Promise<(positionKeeping.FinancialPositionLog | undefined)[]> {
    const rows = new Map((await this.db.query(find, [ids])).map((row) => [row.id, toPositionLog(row)]));
    return ids.map((id) => rows.get(id));
  }

  discrepancies(): Promise<domain.Discrepancy[]> {
    return this.db.snapshot((tx) => tx.query(discrepancies));
  }
}

function toPositionLog({
  id,
  name,
  currency,
  debitableBy,
  ...row
}: AccountRow): positionKeeping.FinancialPositionLog {
  const [booked, reserved] = [BigInt(row.booked), BigInt(row.reserved)];
  return {
    id,
    name,
    currency,
    debitableBy,
    booked: formatMoney({ minor: booked, currency }),
    reserved: formatMoney({ minor: reserved, currency }),
    available: formatMoney({ minor: booked - reserved, currency }),
  };
}
