import { expect, test } from '@jest/globals';
import { Searches } from './searches.js';

test('a slow text is searched once, and other work gets a turn in the middle of it', async () => {
  let [begun, otherWorkRan] = [0, false];
  const matcher = {
    *search() {
      begun++;
      setImmediate(() => (otherWorkRan = true));
      for (let step = 0; !otherWorkRan && step < 1e8; step++) yield;
      return [{ otherWorkRan }];
    },
  };
  const [searches, texts] = [new Searches(), [{ field: 'remittance', text: 'x' }]];
  await searches.ahead(matcher, [texts]);
  await searches.ahead(matcher, [texts]);
  expect([searches.matchesOf(texts, matcher), begun]).toEqual([[{ otherWorkRan: true }], 1]);
});

test('what was found in lists that have been replaced is not used', async () => {
  const [searches, texts] = [new Searches(), []];
  await searches.ahead({ search: () => [].values() }, [texts]);
  expect(searches.matchesOf(texts, { find: () => ['new'] })).toEqual(['new']);
});
