import { describe, expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import {
  MAX_MINOR,
  accountId,
  decimalsOf,
  formatMoney,
  internalAccount,
  parseInternalAccount,
  positiveMoney,
} from './index.js';

const SEEDED = { seed: 4217, numRuns: 500 };
const currency = fc.constantFrom('EUR', 'JPY', 'KWD', 'CLF', 'HUF');

describe('reading an amount', () => {
  test.each([
    ['12.50', 'EUR', 1250n],
    ['12.5', 'EUR', 1250n],
    ['12', 'EUR', 1200n],
    ['0.01', 'EUR', 1n],
    ['4.35', 'EUR', 435n],
    ['500', 'JPY', 500n],
    ['1.005', 'KWD', 1005n],
    ['90071992547409.93', 'EUR', 9007199254740993n],
    ['92233720368547758.07', 'EUR', MAX_MINOR],
  ])('%s %s is exact', (value, currency, minor) => {
    expect(positiveMoney.parse({ value, currency })).toEqual({ minor, currency });
  });

  test.each([
    [12.5, 'EUR', 'value', /in a string/],
    ['-1.00', 'EUR', 'value', /more than zero/],
    ['0.00', 'EUR', 'value', /more than zero/],
    ['1.005', 'EUR', 'value', /too many decimals: EUR has 2/],
    ['1.0', 'JPY', 'value', /too many decimals: JPY has 0/],
    ['92233720368547758.08', 'EUR', 'value', /at most 92233720368547758.07/],
    ...['1e3', '1,50', ' 1', '1.', '.5', '+1', '0x10', 'NaN', '', '١٢', '1\n', '9'.repeat(1000)].map(
      (text) => [text, 'EUR', 'value', /decimal number/],
    ),
    ...['XXX', 'eur', 'DEM', 'XAU', 'constructor', ''].map((code) => ['1', code, 'currency', /ISO 4217/]),
  ])('%j %j is refused', (value, currency, field, message) => {
    expect(positiveMoney.safeParse({ value, currency }).error?.issues).toMatchObject([
      { path: [field], message: expect.stringMatching(message) },
    ]);
  });

  test('decimals follow ISO 4217 where Intl does not', () => {
    expect(['HUF', 'IDR', 'IQD', 'COP', 'ISK'].map(decimalsOf)).toEqual([2, 2, 3, 2, 0]);
  });

  test('whatever is written is read back the same', () => {
    fc.assert(
      fc.property(fc.bigInt(1n, MAX_MINOR), currency, (minor, currency) => {
        expect(positiveMoney.parse(formatMoney({ minor, currency }))).toEqual({ minor, currency });
      }),
      SEEDED,
    );
  });

  test('a balance of any size and sign keeps every digit', () => {
    fc.assert(
      fc.property(fc.bigInt(-(10n ** 30n), 10n ** 30n), currency, (minor, currency) => {
        const { value } = formatMoney({ minor, currency });
        expect(BigInt(value.replace('.', ''))).toBe(minor);
        expect(value.split('.')[1]?.length ?? 0).toBe(decimalsOf(currency));
      }),
      SEEDED,
    );
  });

  test('any text is either refused or read without rounding', () => {
    const text = fc.string({ unit: fc.constantFrom(...'0011259.-e, '), maxLength: 8 });
    fc.assert(
      fc.property(text, (value) => {
        const { data } = positiveMoney.safeParse({ value, currency: 'EUR' });
        if (data) expect(Number(formatMoney(data).value)).toBe(Number(value));
        else expect(/^\d+(\.\d\d?)?$/.test(value) && Number(value) > 0).toBe(false);
      }),
      SEEDED,
    );
  });
});

describe('account numbers', () => {
  test.each([
    ['de89 3704 0044 0532 0130 00', 'DE89370400440532013000'],
    ['savings 12/a', 'savings 12/a'],
    ['de89 3704 0044 0532 0130 01', 'de89 3704 0044 0532 0130 01'],
  ])('%s is %s', (sent, id) => {
    expect(accountId.parse(sent)).toBe(id);
  });

  test.each(['', ' a', 'a\0', '\ud800', '..', 'x'.repeat(35), internalAccount('clearing', 'EUR')])(
    '%j is refused',
    (id) => {
      expect(accountId.safeParse(id).success).toBe(false);
    },
  );

  test("the bank's own accounts are told by their ids", () => {
    expect(parseInternalAccount(internalAccount('blocked-funds', 'CHF'))).toEqual({
      purpose: 'blocked-funds',
      currency: 'CHF',
    });
    expect(['internal:clearing:XXX', 'internal:other:EUR', 'EUR'].map(parseInternalAccount)).toEqual([
      undefined,
      undefined,
      undefined,
    ]);
  });
});
