import { Feel, equal, total, type Context, type Scope, type Value } from '@countersign/feel';

export interface Hit {
  id: string;
  row: Context;
  /** For each output, its value's place among the listed values. */
  rank: number[];
}

interface HitPolicy {
  choose(hits: Hit[], scope: Scope): Hit[];
  multiple?: true;
  ranked?: true;
}

export const HIT_POLICIES = new Map<string, HitPolicy>([
  ['UNIQUE', { choose: (hits) => one(hits, hits[1], 'both match, and the table is UNIQUE') }],
  [
    'ANY',
    {
      choose: (hits, scope) =>
        one(
          hits,
          hits.find(({ row }) => !equal(row, hits[0]?.row ?? null, scope)),
          'disagree, and the table is ANY',
        ),
    },
  ],
  ['FIRST', { choose: (hits) => hits.slice(0, 1) }],
  ['PRIORITY', { ranked: true, choose: (hits) => hits.toSorted(byRank).slice(0, 1) }],
  ['RULE ORDER', { multiple: true, choose: (hits) => hits }],
  ['OUTPUT ORDER', { multiple: true, ranked: true, choose: (hits) => hits.toSorted(byRank) }],
  ['COLLECT', { multiple: true, choose: (hits) => hits }],
]);

export const AGGREGATIONS = new Map<string, (values: Value[], scope: Scope) => Value>([
  ['SUM', total],
  ['MIN', (values, scope) => new Feel('min(values)').evaluate(scope.with({ values }))],
  ['MAX', (values, scope) => new Feel('max(values)').evaluate(scope.with({ values }))],
  ['COUNT', (values) => values.length],
]);

function one(hits: Hit[], rival: Hit | undefined, complaint: string): Hit[] {
  if (rival) throw new Error(`The rules "${hits[0]?.id ?? ''}" and "${rival.id}" ${complaint}.`);
  return hits.slice(0, 1);
}

function byRank(a: Hit, b: Hit): number {
  return a.rank.map((place, at) => place - (b.rank[at] ?? 0)).find((difference) => difference !== 0) ?? 0;
}
