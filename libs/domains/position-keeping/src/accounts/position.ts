import type { accountStatus } from '@countersign/domain-kit';
import { parseInternalAccount } from '@countersign/money';
import type { z } from 'zod';

/** What operators set. */
export interface Terms {
  status: z.output<typeof accountStatus>;
  /** Only while it is frozen. */
  allowCredits: boolean;
  debitableBy: string[];
  overdraftMinor: bigint;
}

export interface Position extends Terms {
  id: string;
  name: string;
  currency: string;
  bookedMinor: bigint;
  reservedMinor: bigint;
}

type Amounts = 'overdraftMinor' | 'bookedMinor' | 'reservedMinor';

export type PositionRow = Omit<Position, Amounts> & Record<Amounts, string>;

export const SELECT_POSITIONS = `
  SELECT id, name, currency, status, allow_credits AS "allowCredits", debitable_by AS "debitableBy",
    overdraft_limit AS "overdraftMinor", booked AS "bookedMinor", reserved AS "reservedMinor"
  FROM account`;

export function toPosition(row: PositionRow): Position {
  return {
    ...row,
    overdraftMinor: BigInt(row.overdraftMinor),
    bookedMinor: BigInt(row.bookedMinor),
    reservedMinor: BigInt(row.reservedMinor),
  };
}

/** The bank's own accounts come into being when they are first used. */
export function internalPosition(id: string): Position | undefined {
  const internal = parseInternalAccount(id);
  return (
    internal && {
      id,
      name: id,
      currency: internal.currency,
      status: 'open',
      allowCredits: false,
      debitableBy: [],
      overdraftMinor: 0n,
      bookedMinor: 0n,
      reservedMinor: 0n,
    }
  );
}

export function availableMinor({ bookedMinor, reservedMinor, overdraftMinor }: Position): bigint {
  return bookedMinor - reservedMinor + overdraftMinor;
}

/** The ISO 20022 reason why an account takes no debits, or no credits. */
export function whyClosedTo(side: 'debits' | 'credits', { status, allowCredits }: Terms): string | null {
  if (status === 'closed') return 'AC04';
  return status === 'frozen' && !(side === 'credits' && allowCredits) ? 'AC06' : null;
}
