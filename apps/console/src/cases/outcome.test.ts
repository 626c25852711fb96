import { expect, test } from '@jest/globals';
import { outcomeOf } from './outcome.js';

const approved = { state: 'decided', outcome: 'approve', withdrawal: null, saga: null, effect: null };
const ended = (status, reason = null) => ({ status, reason, endedAt: '2027-01-02T15:00:00Z' });

function told(change, about = { moves: 'payment' }) {
  const { title, sentences } = outcomeOf({ ...approved, ...change }, about);
  return `${title}: ${sentences.join(' ')}`;
}

test('an approval is not called settled before the saga says so', () => {
  expect(told({})).toBe('Decision recorded: Approved. What comes of it will appear here.');
});

test('a decision that came too late says why', () => {
  const effect = { state: 'too-late', explanation: 'The deadline had passed' };

  expect(told({ effect, saga: ended('rejected') })).toBe('Too late: The deadline had passed.');
});

test('an approved payment that failed afterwards gives the reason', () => {
  expect(told({ saga: ended('rejected', 'AC04') })).toMatch(
    /^Rejected: This review was approved, .* Reason AC04\.$/,
  );
});

test('a refused release does not say that the funds went back', () => {
  expect(told({ outcome: 'reject', saga: ended('rejected') }, { moves: 'release' })).toBe(
    'Rejected: Nothing was released, and the funds stay frozen.',
  );
});

test('a case that is not about a payment says nothing of funds', () => {
  expect(told({ outcome: 'acknowledged', saga: ended('rejected') }, {})).toBe(
    'Rejected: The saga ended as “rejected”.',
  );
});
