import { expect, test } from '@jest/globals';
import { Matcher } from './matcher.js';

const entries = [
  { id: '1', name: 'Example Embargoed Trading Ltd', aliases: ['EET Größe'], programmes: ['DEMO'] },
  { id: '2', name: 'Ban', aliases: [], programmes: [] },
];
const matcher = new Matcher([{ source: 'demo', version: 3, entries }]);
const find = (text) => matcher.find({ field: 'creditorName', text });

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

test.each(['Example Trading Ltd', 'Urban Bank', '...'])('%j is none', (text) => {
  expect(find(text)).toEqual([]);
});

test('a match says what matched, and on which list', () => {
  expect(find('for EET Grösse')).toEqual([
    {
      field: 'creditorName',
      screenedText: 'for EET Grösse',
      source: 'demo',
      listVersion: 3,
      entryId: '1',
      entryName: 'Example Embargoed Trading Ltd',
      matchedName: 'EET Größe',
      matchedWords: ['EET', 'Grösse'],
      score: 1,
      programmes: ['DEMO'],
    },
  ]);
});
