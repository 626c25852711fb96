import { expect, test } from '@jest/globals';
import { interleave } from './happenings.js';

const at = (second, title, kind = 'step') => ({ kind, title, at: second && `2027-01-04T10:00:0${second}Z` });
const order = (saga, process) =>
  interleave(saga, process)
    .map(({ title }) => title)
    .join(' ');

test('each side keeps its own order, and a step with no time follows the one before', () => {
  const saga = [at(2, 'reserve'), at(1, 'assess'), at(undefined, 'screen'), at(6, 'book')];

  expect(order(saga, [at(3, 'opened'), at(5, 'approved'), at(7, 'late')])).toBe(
    'reserve assess screen opened approved book late',
  );
});

test('a cancel stands before the withdrawal that it caused, or after all that is known to come first', () => {
  const saga = [at(1, 'asked'), at(undefined, 'cancel', 'cancel')];

  expect(order(saga, [at(2, 'opened'), at(3, 'withdrawn', 'withdrawal')])).toBe(
    'asked opened cancel withdrawn',
  );
  expect(order(saga, [at(2, 'opened')])).toBe('asked opened cancel');
});
