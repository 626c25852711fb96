import { expect, test } from '@jest/globals';
import { positiveWholeNumber, wholeNumber } from './arguments.js';

test('a whole number may be as large as a year in milliseconds', () => {
  expect(wholeNumber('31536000000')).toBe(31_536_000_000);
});

test.each(['', '-1', '1.5', '1e3', '0x10', ' 1', '9007199254740993'])('"%s" is no whole number', (text) => {
  expect(() => wholeNumber(text)).toThrow('Expected a whole number from 0.');
});

test('zero is whole, but not positive', () => {
  expect(wholeNumber('0')).toBe(0);
  expect(() => positiveWholeNumber('0')).toThrow('Expected a whole number from 1.');
});
