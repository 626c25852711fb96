import { expect, test } from '@jest/globals';
import { indexEntries } from '../lists/lists-in-force.js';

const entries = [
  { id: '1', name: 'Example Embargoed Trading Ltd', aliases: ['EET Größe'], programmes: ['DEMO'] },
];
const matcher = await indexEntries([{ source: 'demo', entries }]);
const find = (text) => matcher.find([{ field: 'creditorName', text }]);

test.each([
  'EXAMPLE EMBARGOED TRADING LTD',
  '  example   embargoed-trading, l.t.d. ',
  'Exämple Émbargoed Trading Ltd',
  'Exam\u200bple Embar\u00adgoed Trading Ltd',
  'Ｅｘａｍｐｌｅ Embargoed Trading Ltd',
  'ExampleEmbargoed Trading Ltd',
  'Invoice 7 for Example Embargoed Trading Ltd, March',
  'eet grosse',
])('%j is a match', (text) => {
  expect(find(text).map(({ entryId }) => entryId)).toEqual(['1']);
});
