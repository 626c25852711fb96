import { indexEntries } from '@countersign/screening';
import { readOwnEntries, type ReadList } from '@countersign/watchlist-files';

export type NamePair = Record<'schema' | 'name1' | 'name2' | 'is_match', string>;

const KINDS = new Map([
  ['Person', 'person'],
  ['Company', 'organisation'],
  ['Organization', 'organisation'],
  ['Vessel', 'vessel'],
]);

/**
 * Whether each pair's first name, as a payment's creditor, raises a hit on its second. The second names are one
 * list, loaded beside `others`, since a word counts for less the more entries have it.
 */
export async function hitsOnPairs(pairs: NamePair[], others: ReadList[]): Promise<boolean[]> {
  const kinds = new Map(pairs.map(({ schema, name2 }) => [name2, KINDS.get(schema)]));
  const entries = readOwnEntries([...kinds].map(([name, kind]) => ({ id: name, name, kind })));
  const matcher = await indexEntries([...others, { source: 'pairs', entries }]);
  return pairs.map(({ name1, name2 }) =>
    matcher
      .find([{ field: 'creditorName', text: name1 }])
      .some(({ source, entryId }) => source === 'pairs' && entryId === name2.replace(/\s+/g, ' ').trim()),
  );
}

export function qualityOf(judged: { isMatch: boolean; hit: boolean }[]): {
  recall: number;
  precision: number;
} {
  const found = judged.filter(({ isMatch, hit }) => isMatch && hit).length;
  return {
    recall: found / judged.filter(({ isMatch }) => isMatch).length,
    precision: found / judged.filter(({ hit }) => hit).length,
  };
}
