import type { accountChange, accountControl } from '@countersign/domain-kit';
import { formatMoney } from '@countersign/money';
import { Refusal } from '@countersign/runtime';
import type { z } from 'zod';
import type { Position, Terms } from './position.js';

export type Change =
  ({ action: 'update' } & z.output<typeof accountChange>) | z.output<typeof accountControl>;

/** The terms that a change sets. Throws a `Refusal` if the account's state forbids it. */
export function decideChange(change: Change, account: Position): Partial<Terms> {
  const { status } = account;
  switch (change.action) {
    case 'update':
      return update(change, account);
    case 'freeze':
      if (status === 'closed') throw conflict('The account is closed, so it already takes nothing.');
      return { status: 'frozen', allowCredits: change.allowCredits };
    case 'unfreeze':
      if (status === 'closed') throw conflict('The account is closed, not frozen. Reopen it instead.');
      return { status: 'open', allowCredits: false };
    case 'close':
      if (status === 'frozen') throw conflict('The account is frozen. Unfreeze it before closing it.');
      requireEmpty(account);
      return { status: 'closed' };
    case 'reopen':
      if (status === 'frozen') throw conflict('The account is frozen, not closed. Unfreeze it instead.');
      return { status: 'open' };
  }
}

function update(
  { debitableBy, overdraftLimit }: z.output<typeof accountChange>,
  account: Position,
): Partial<Terms> {
  if (overdraftLimit && overdraftLimit.currency !== account.currency) {
    const message = `must be the account's currency, ${account.currency}`;
    throw Refusal.ofField('invalid', 'overdraftLimit.currency', message);
  }
  return {
    debitableBy: debitableBy ?? account.debitableBy,
    overdraftMinor: overdraftLimit?.minor ?? account.overdraftMinor,
  };
}

function requireEmpty({ bookedMinor, reservedMinor, currency }: Position): void {
  if (bookedMinor === 0n && reservedMinor === 0n) return;
  const text = (minor: bigint) => `${formatMoney({ minor, currency }).value} ${currency}`;
  throw conflict(
    `Only an empty account can be closed. This one has ${text(bookedMinor)} booked, ` +
      `and ${text(reservedMinor)} reserved for payments that have not ended.`,
  );
}

function conflict(message: string): Refusal {
  return new Refusal('conflict', message);
}
