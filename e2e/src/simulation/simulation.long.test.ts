import type { TestDatabase } from '@countersign/testing';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { bundleMutant } from './mutants/bundle-mutant.js';
import { catchMutant } from './mutants/catch-mutant.js';
import { MUTANTS } from './mutants/mutants.js';
import { describeResult } from './report.js';
import { createSimulationDatabase } from './simulation-database.js';
import { simulate } from './simulator.js';

const SEARCH_LIMIT_MS = 600_000;

const upTo = (last) => Array.from({ length: last }, (_, index) => index + 1);

let database: TestDatabase;
beforeAll(async () => {
  database = await createSimulationDatabase();
});
afterAll(() => database.drop());

async function play(seeds) {
  const results = [];
  for await (const result of simulate(database.url, seeds)) results.push(result);
  return results;
}

describe('the product', () => {
  test('breaks no invariant in a short run, nor on any seed that catches a mutant', async () => {
    const seeds = new Set([...upTo(30), ...MUTANTS.flatMap(({ seed }) => seed ?? [])]);
    const results = await play(seeds);
    expect(results).toHaveLength(seeds.size);
    const failed = results.find(({ failure }) => failure);
    if (failed) throw new Error(describeResult(failed));
  }, 300_000);

  test('takes one schedule for one seed, whatever ran before it', async () => {
    const [forwards, backwards] = [await play(upTo(6)), await play(upTo(6).reverse())];
    expect(backwards.reverse()).toEqual(forwards);
    expect(new Set(forwards.map(({ schedule }) => schedule.join())).size).toBe(6);
  }, 120_000);
});

describe('a mutant', () => {
  test.each(MUTANTS.filter(({ redundant }) => !redundant))(
    '$name is caught',
    async (mutant) => {
      const caught = await catchMutant(database.url, mutant, upTo(3_000));
      expect(caught?.failure).toBeDefined();
      expect(describeResult(caught, mutant.name)).toContain(
        `npm run simulate -- --seed ${caught.seed} --mutant ${mutant.name}`,
      );
    },
    SEARCH_LIMIT_MS,
  );

  test.each(MUTANTS.filter(({ redundant }) => redundant))('$name still applies', async (mutant) => {
    await expect(bundleMutant(mutant)).resolves.toBeInstanceOf(Function);
  });

  test.each([
    ['is gone', 'saga/src/saga.ts', 'no such text'],
    ['occurs twice', 'saga/src/saga.ts', 'this.runtime'],
    ['is in no bundled file', 'saga/src/nowhere.ts', 'Saga'],
  ])('is refused if its text %s', async (_, file, from) => {
    const stale = { name: 'stale', edits: [{ file, from, to: from }] };
    await expect(bundleMutant(stale)).rejects.toThrow('The mutant stale no longer applies');
  });
});
