import { describe, expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { formatAmount } from './amount.js';
import { formatSpan } from './time.js';
import { labelOf } from './words.js';

describe('an amount', () => {
  test.each([
    ['12.50', 'EUR', '12.50 EUR'],
    ['1000', 'JPY', '1,000 JPY'],
    ['-0.005', 'KWD', '-0.005 KWD'],
    ['1234.5678', 'CLF', '1,234.5678 CLF'],
    ['92233720368547758.07', 'EUR', '92,233,720,368,547,758.07 EUR'],
  ])('%s %s is shown as %s', (value, currency, shown) => {
    expect(formatAmount({ value, currency })).toBe(shown);
  });

  test('keeps every digit', () => {
    const values = fc.stringMatching(/^-?(0|[1-9]\d{0,30})(\.\d{1,4})?$/);
    const keepsDigits = fc.property(values, (value) => {
      expect(formatAmount({ value, currency: 'EUR' }).replaceAll(',', '')).toBe(`${value} EUR`);
    });
    fc.assert(keepsDigits, { seed: 1 });
  });
});

test.each([
  [59_999, 'under 1 min'],
  [3_599_999, '59 min'],
  [3_600_000, '1 h'],
  [-5_400_000, '1 h 30 min'],
  [71 * 3_600_000, '2 days'],
])('a span of %d ms is %s', (ms, shown) => {
  expect(formatSpan(ms)).toBe(shown);
});

test.each([
  ['debtorAccount', 'Debtor account'],
  ['sanctions-hit', 'Sanctions hit'],
])('%s is labelled %s', (identifier, label) => {
  expect(labelOf(identifier)).toBe(label);
});
