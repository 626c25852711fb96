import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { Feel, FeelTests, Scope, toJson } from './index.js';

const scopeOf = (variables = {}) => Scope.of(() => undefined, Date.UTC(2030, 0, 31, 9)).with(variables);
const valueOf = (source, variables = {}) => toJson(new Feel(source).evaluate(scopeOf(variables)), scopeOf());
const passes = (source, value) => new FeelTests(source).matches(value, scopeOf());

test.each([
  ['0.1 + 0.2', 0.3],
  ['1 / 3', `0.${'3'.repeat(34)}`],
  ['9007199254740993 + 0', '9007199254740993'],
  ['10 ** -5', 0.00001],
  ['1 / 0', null],
  ['amount * 3', 0.3],
  ['sum([amount, "0.20"])', 0.3],
  ['max(["9", "10"])', 10],
  ['median(1, 2, 3, 10)', 2.5],
  ['decimal(2.345, 2)', 2.34],
  ['[round half up(1.005, 2), round half down(-5.5, 0), floor(-1.5), modulo(-12, 5)]', [1.01, -5, -2, 3]],
  ['true and null', null],
  ['not(1 > 2) or null', true],
  ['for a in 1..2, b in [10, 20] return a + b', [11, 21, 12, 22]],
  ['some a in [1, 2] satisfies a between 2 and 3', true],
  ['[{a: 1}, {a: 2}, {a: 3}][a > 1].a', [2, 3]],
  ['([null, 4, 5][item != null])[1]', 4],
  ['{twice: function(n) n * 2, result: twice(n: 4)}.result', 8],
  ['sort([3, 1, 2], function(a, b) a < b)', [1, 2, 3]],
  ['upper case(substring("countersign", 8)) + "!"', 'SIGN!'],
  ['substring(1)', null],
  ['replace("a-b", "(a)-(b)", "$2$1")', 'ba'],
  ['[matches("ABC", "^a", "i"), split("a,b,", ",")]', [true, ['a', 'b', '']]],
  ['date("2030-01-31") + duration("P1D")', '2030-02-01'],
  ['date and time("2030-01-31T08:00:00Z") < now()', true],
  ['[today().year, @"P1D" > @"PT1H", includes([1..3], 2)]', [2030, true, true]],
  ['get or else(missing, 1) instance of number', true],
  ['{}.constructor', null],
])('%s', (source, expected) => {
  expect(valueOf(source, { amount: '0.10' })).toEqual(expected);
});

test.each([
  ['-', null, true],
  ['not("a", "b")', 'c', true],
  ['not(< 5)', null, false],
  [']1..2], > 9', 1, false],
  ['false', false, true],
  ['false', true, false],
  ['starts with(?, "a")', 'ab', true],
  ['> date("2030-01-01")', '2030-01-02', true],
  ['> 9007199254740992', '9007199254740992.01', true],
])('the test %s of %j is %s', (source, value, expected) => {
  expect(passes(source, value)).toBe(expected);
});

test('amounts add and compare as their minor units do', () => {
  const amount = (minor) => `${minor / 100n}.${String(minor % 100n).padStart(2, '0')}`;
  const minor = fc.bigInt(0n, 10n ** 24n);
  const property = fc.property(minor, minor, (a, b) => {
    expect(valueOf(`a + ${amount(b)} = ${amount(a + b)}`, { a: amount(a) })).toBe(true);
    expect([passes(`> ${amount(a)}`, amount(a + 1n)), passes(`> ${amount(a)}`, amount(a))]).toEqual([
      true,
      false,
    ]);
  });
  fc.assert(property, { seed: 1 });
});

test.each([
  'for i in 1..1000000000 return i',
  'for i in 1..60 return if i = 1 then "ab" else partial[-1] + partial[-1]',
  'flatten(for i in 1..60 return if i = 1 then [] else [partial[-1], partial[-1]])',
  '9 ** 999999999',
])('%s is stopped', (source) => {
  expect(() => valueOf(source)).toThrow(/may take 500000 steps|exponent may reach/);
});

test('a pattern that would backtrack for ever is answered', () => {
  expect(valueOf(`matches("${'a'.repeat(200)}!", "^(a+)+$")`)).toBe(false);
});

test('bad syntax is refused when it is read', () => {
  expect(() => new Feel('1 +')).toThrow('not valid FEEL at character 4');
});
