import { accountId, currencyCode, moneyOrZero } from '@countersign/money';
import { plainText } from '@countersign/runtime';
import { z } from 'zod';

// What may be asked of an account. The API reads a request by these in order to name the field at fault, and
// Position Keeping because others may call it too.

/** A token's subject. */
export const subject = plainText(255);

const debitableBy = z.array(subject).max(1_000);

export const newAccount = z
  .strictObject({
    id: accountId,
    name: plainText(140),
    currency: currencyCode,
    debitableBy: debitableBy.default([]),
    overdraftLimit: moneyOrZero.optional(),
  })
  .refine(({ currency, overdraftLimit }) => (overdraftLimit?.currency ?? currency) === currency, {
    path: ['overdraftLimit', 'currency'],
    error: "must be the account's currency",
  });

export const accountChange = z
  .strictObject({ debitableBy: debitableBy.optional(), overdraftLimit: moneyOrZero.optional() })
  .refine(
    ({ debitableBy, overdraftLimit }) => debitableBy ?? overdraftLimit,
    'must have debitableBy or overdraftLimit',
  );

export const accountStatus = z.enum(['open', 'frozen', 'closed']);

export const accountControl = z
  .strictObject({
    action: z.enum(['freeze', 'unfreeze', 'close', 'reopen']),
    reason: plainText(500),
    allowCredits: z.boolean().default(false),
  })
  .refine(({ action, allowCredits }) => action === 'freeze' || !allowCredits, {
    path: ['allowCredits'],
    error: 'is only for a freeze',
  });
