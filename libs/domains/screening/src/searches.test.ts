import { expect, test } from '@jest/globals';
import { Searches } from './searches.js';

test('long texts are searched once each, and other work gets a turn between them', async () => {
  const events = [];
  const matcher = { find: () => (events.push('search'), []) };
  const payments = [1, 2].map(() => [{ field: 'remittance', text: 'x'.repeat(9_000) }]);
  setImmediate(() => events.push('other work'));
  const searches = await Searches.ahead(matcher, payments);
  for (const texts of payments) searches.matchesOf(texts, matcher);
  expect(events).toEqual(['search', 'other work', 'search']);
});
