import { z } from 'zod';
import { decimalsOf } from './currencies.js';

/** Exact, always: a whole number of the currency's smallest unit. */
export interface Money {
  readonly minor: bigint;
  readonly currency: string;
}

/** Money on the wire, such as `{ value: '12.50', currency: 'EUR' }`. */
export interface Amount {
  value: string;
  currency: string;
}

/** The largest single amount. Balances and sums may be larger. */
export const MAX_MINOR = 2n ** 63n - 1n;

const DECIMAL = /^(-?)(\d{1,40})(?:\.(\d{1,40}))?$/;
const NOT_DECIMAL = 'must be a decimal number in a string, such as "12.50"';

export const currencyCode = z
  .string()
  .refine(
    (code) => decimalsOf(code) !== undefined,
    'must be a current ISO 4217 code in capitals, such as "EUR"',
  );

/** Reads an `Amount` above zero. It never rounds: more decimals than the currency has are an error. */
export const positiveMoney = moneyFrom(1n);

/** The same for a limit, which may be zero. */
export const moneyOrZero = moneyFrom(0n);

function moneyFrom(least: 0n | 1n): z.ZodType<Money, Amount> {
  return z
    .strictObject({ value: z.string(NOT_DECIMAL), currency: currencyCode })
    .transform(({ value, currency }, context): Money => {
      const minor = toMinor(value, currency, least);
      if (typeof minor === 'bigint') return { minor, currency };
      context.addIssue({ code: 'custom', path: ['value'], message: minor.problem });
      return z.NEVER;
    });
}

function toMinor(value: string, currency: string, least: bigint): bigint | { problem: string } {
  const [, sign, whole, fraction = ''] = DECIMAL.exec(value) ?? [];
  if (whole === undefined) return { problem: NOT_DECIMAL };
  const decimals = knownDecimals(currency);
  if (fraction.length > decimals) return { problem: `has too many decimals: ${currency} has ${decimals}` };
  const minor = BigInt(whole + fraction.padEnd(decimals, '0'));
  if (sign || minor < least) return { problem: least ? 'must be more than zero' : 'must not be negative' };
  if (minor > MAX_MINOR)
    return { problem: `must be at most ${formatMoney({ minor: MAX_MINOR, currency }).value}` };
  return minor;
}

/** Always with all of the currency's decimals, so equal money gives equal text. */
export function formatMoney({ minor, currency }: Money): Amount {
  const decimals = knownDecimals(currency);
  const digits = (minor < 0n ? -minor : minor).toString().padStart(decimals + 1, '0');
  const unsigned = decimals === 0 ? digits : `${digits.slice(0, -decimals)}.${digits.slice(-decimals)}`;
  return { value: minor < 0n ? `-${unsigned}` : unsigned, currency };
}

/** For amounts that `formatMoney` wrote. */
export function sameAmount(a: Amount | undefined, b: Amount): boolean {
  return a?.value === b.value && a.currency === b.currency;
}

function knownDecimals(currency: string): number {
  const decimals = decimalsOf(currency);
  if (decimals === undefined) throw new RangeError(`Expected an ISO 4217 currency, but found "${currency}".`);
  return decimals;
}
