import { expect, test } from '@jest/globals';
import { whyNotCounted } from './counting.js';

const terms = {
  model: 'm',
  kind: 'binding',
  outcomes: ['approve', 'reject', 'block'],
  people: 2,
  arbiterGroup: 'arbiters',
};

/** Votes are written `subject:decision`, with a `*` after an arbiter's name. */
function counts(outcome, written, factsDigest = 'digest', asked = terms) {
  const votes = written.split(' ').map((vote) => {
    const [name, decision] = vote.split(':');
    return { subject: name.replace('*', ''), decision, groups: name.endsWith('*') ? ['arbiters'] : [] };
  });
  return (
    whyNotCounted({ outcome, votes, factsDigest }, { terms: asked, factsDigest: 'digest' }, 'initiator') ===
    undefined
  );
}

test.each([
  ['approve', 'a:approve b:approve', true],
  ['approve', 'a:approve b:reject s*:approve', true],
  ['block', 'a:approve b:reject s*:block', true],
  ['approve', 'a:approve', false],
  ['approve', 'a:approve a:approve', false],
  ['approve', 'a:approve initiator:approve', false],
  ['approve', 'a:approve :approve', false],
  ['approve', 'a:approve b:approve b:reject', false],
  ['approve', 'a:reject b:reject', false],
  ['approve', 's*:approve', false],
  ['approve', 'a:reject s*:approve', false],
  ['approve', 'a:block b:block s*:approve', false],
  ['approve', 'a:block s*:reject s*:approve', false],
  ['block', 'a:approve b:reject c:block', false],
  ['release', 'a:release b:release', false],
])('%s by %s counts: %s', (outcome, votes, expected) => {
  expect(counts(outcome, votes)).toBe(expected);
});

test('a decision on other facts does not count', () => {
  expect(counts('approve', 'a:approve b:approve', 'another')).toBe(false);
});

test.each([
  ['reject', 'a:reject', true],
  ['reject', 'a:approve b:reject', true],
  ['reject', 'initiator:reject', false],
  ['approve', 'a:approve', false],
  ['approve', 'a:reject b:approve', false],
])('of an approval by two, %s by %s counts: %s', (outcome, votes, expected) => {
  expect(counts(outcome, votes, 'digest', { ...terms, kind: 'approval', arbiterGroup: undefined })).toBe(
    expected,
  );
});
