import { expect, test } from '@jest/globals';
import { differenceOf } from './driving/walk.js';
import { judge } from './report.js';

const suite = (size, ...passed) => [
  { title: 'Set', size, results: passed.map((each, n) => ({ name: `m${n}`, passed: each, detail: '' })) },
];
const GAP = new Map([['m1', 'why']]);

test.each([
  ['all pass', suite(2, true, true), new Map(), []],
  ['one fails', suite(2, true, false), new Map(), ['m1 fails.']],
  ['a known gap fails', suite(2, true, false), GAP, []],
  ['a known gap passes', suite(2, true, true), GAP, ['m1 is listed as a known gap, but does not fail.']],
  ['a file is missing', suite(2, true), new Map(), ['Set: expected 2, but found 1.']],
])('the verdict when %s', (_name, suites, gaps, faults) => {
  expect(judge(suites, gaps).faults).toEqual(faults);
});

test('a known gap still shows as a failure', () => {
  expect(judge(suite(2, true, false), GAP).table).toMatch(/^FAIL {2}m1.*known gap: why[^]*Set +1 +1$/m);
});

test('two engines differ if one has a task more often than the other', () => {
  expect(differenceOf(['task a', 'task a'], ['task a', 'job b'])).toBe(
    'only Countersign: task a; only Flowable: job b',
  );
  expect(differenceOf(['task a'], ['task a'])).toBeUndefined();
});
