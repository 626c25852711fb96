import { isValidBIC, isValidIBAN } from 'ibantools';
import { z } from 'zod';
import { decimalsOf } from './currencies.js';

const MAX_LENGTH = 34;
const INTERNAL = 'internal:';

const PURPOSES = ['clearing', 'blocked-funds', 'deposits'] as const;

/** `clearing` is owed to other banks, `blocked-funds` is frozen, and `deposits` is where paid-in money comes from. */
export type InternalPurpose = (typeof PURPOSES)[number];

/** The bank's own account for a purpose. No customer's account can have such an id. */
export function internalAccount(purpose: InternalPurpose, currency: string): string {
  return `${INTERNAL}${purpose}:${currency}`;
}

export function parseInternalAccount(id: string): { purpose: InternalPurpose; currency: string } | undefined {
  if (!id.startsWith(INTERNAL)) return undefined;
  const currency = id.slice(-3);
  const purpose = PURPOSES.find((candidate) => internalAccount(candidate, currency) === id);
  return purpose && decimalsOf(currency) !== undefined ? { purpose, currency } : undefined;
}

export function isIban(id: string): boolean {
  return isValidIBAN(id);
}

/** An IBAN as people print it becomes its electronic form. Any other text stays as it is. */
function normalise(id: string): string {
  const electronic = id.replace(/\s/g, '').toUpperCase();
  return electronic !== id && isIban(electronic) ? electronic : id;
}

/** A customer's account: an IBAN, or any other text of up to 34 characters. */
export const accountId = z
  .string()
  .max(2 * MAX_LENGTH, { error: `must be at most ${MAX_LENGTH} characters`, abort: true })
  .overwrite(normalise)
  .refine((id) => id.length <= MAX_LENGTH, `must be at most ${MAX_LENGTH} characters`)
  .refine((id) => id !== '' && id === id.trim(), 'must not be blank, or begin or end with a space')
  .refine((id) => !/[\p{Cc}\p{Cs}]/u.test(id), 'must not contain a NUL or another control character')
  .refine((id) => !/^\.\.?$/.test(id), 'must not be "." or "..", which a URL cannot carry')
  .refine(
    (id) => !id.startsWith(INTERNAL),
    `must not begin with "${INTERNAL}", which marks the bank's own accounts`,
  );

export const bic = z.string().toUpperCase().refine(isValidBIC, 'must be a BIC of 8 or 11 characters');
