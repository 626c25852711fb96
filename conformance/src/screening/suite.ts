import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { indexEntries, type Matcher } from '@countersign/screening';
import { readWatchlists, type ReadList } from '@countersign/watchlist-files';
import { parse } from 'csv-parse/sync';
import type { Suite } from '../report.js';
import type { Result } from '../suites/result.js';
import { hitsOnPairs, qualityOf, type NamePair } from './name-pairs.js';
import { VARIATIONS } from './variations.js';

const FILES = [
  'ofac/sdn.csv',
  'ofac/alt.csv',
  'ofac/add.csv',
  'ofac/sdn_comments.csv',
  'un/consolidated.xml',
];
const ENTRIES = new Map([
  ['ofac-sdn', 8_976],
  ['un', 1_003],
]);
const GOAL = { recall: 0.92, precision: 0.85 };

export async function screeningSuites(corpus: string): Promise<Suite[]> {
  const rowsOf = <Row>(name: string) =>
    parse<Row>(readFileSync(join(corpus, 'name-matching', name)), { columns: true });
  const lists = await readWatchlists(
    FILES.map((path) => ({ name: basename(path), content: readFileSync(join(corpus, path)) })),
  );
  const matcher = await indexEntries(lists);
  const unlisted = rowsOf<{ full_name: string }>('unlisted.csv').map((row) => row.full_name);
  return [
    {
      title: 'Sanctions lists read, and found again',
      size: 8,
      results: lists.flatMap((list) => findsItself(list, matcher)),
    },
    {
      title: 'Name matching',
      size: 2,
      results: [await judgePairs(rowsOf<NamePair>('pairs.csv'), lists), judgeUnlisted(unlisted, matcher)],
    },
  ];
}

function findsItself({ source, entries }: ReadList, matcher: Matcher): Result[] {
  const names = entries.flatMap(({ id, name, aliases }) => [name, ...aliases].map((text) => ({ id, text })));
  const read = {
    name: `${source} is read`,
    passed: entries.length === ENTRIES.get(source),
    detail: `${entries.length} entries`,
  };
  const found = Object.entries(VARIATIONS).map(([how, vary]) => {
    const missed = names
      .map(({ id, text }, index) => ({ id, text: vary(text, index) }))
      .filter(
        ({ id, text }) =>
          !matcher
            .find([{ field: 'creditorName', text }])
            .some((match) => match.source === source && match.entryId === id),
      );
    const examples = missed.slice(0, 10).map(({ id, text }) => `; not ${id}, "${text}"`);
    const detail = `${names.length - missed.length} of ${names.length}${examples.join('')}`;
    return { name: `${source} finds its names ${how}`, passed: missed.length === 0, detail };
  });
  return [read, ...found];
}

/** Every fourth row, from the third, was kept out of the tuning, so those show best what to expect of other names. */
async function judgePairs(pairs: NamePair[], lists: ReadList[]): Promise<Result> {
  const hits = await hitsOnPairs(pairs, lists);
  const judged = pairs.map((pair, index) => ({
    isMatch: pair.is_match === 'true',
    hit: hits[index] === true,
  }));
  const describe = (rows: typeof judged) => {
    const { recall, precision } = qualityOf(rows);
    return `recall ${recall.toFixed(3)} at precision ${precision.toFixed(3)} on ${rows.length}`;
  };
  const tuned = describe(judged.filter((_, index) => index % 4 !== 2));
  const heldOut = describe(judged.filter((_, index) => index % 4 === 2));
  const { recall, precision } = qualityOf(judged);
  return {
    name: 'name-matching/pairs.csv',
    passed: pairs.length === 425 && recall >= GOAL.recall && precision >= GOAL.precision,
    detail: `${describe(judged)}; tuned on, ${tuned}; held out, ${heldOut}`,
  };
}

function judgeUnlisted(names: string[], matcher: Matcher): Result {
  const hits = names.filter((text) => matcher.find([{ field: 'creditorName', text }]).length > 0);
  return {
    name: 'name-matching/unlisted.csv',
    passed: names.length === 500 && hits.length <= names.length / 100,
    detail: `${hits.length} of ${names.length} raise a hit`,
  };
}
