import { setImmediate } from 'node:timers/promises';
import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { gather } from './gather.js';

async function sizesOf(count, options) {
  const sizes = [];
  const add = gather(String, async (items) => (sizes.push(items.length), items), options);
  await Promise.all(Array.from({ length: count }, (_, n) => add(n)));
  return sizes;
}

test('a long queue is shared among the writes that may run at once, and a short one is not', async () => {
  expect(await sizesOf(900)).toEqual([900]);
  expect(await sizesOf(900, { atOnce: 3 })).toEqual([300, 300, 300]);
  expect(await sizesOf(100, { atOnce: 3 })).toEqual([100]);
  expect(await sizesOf(6_100, { atOnce: 3 })).toEqual([2_000, 2_000, 2_000, 100]);
});

test('each call gets its own answer, and those with one key are written one at a time, in order', async () => {
  const bursts = fc.array(fc.array(fc.nat(400), { maxLength: 300, size: 'max' }), { maxLength: 5 });
  const turns = fc.array(fc.nat(3), { minLength: 1 });
  await fc.assert(
    fc.asyncProperty(bursts, turns, fc.integer({ min: 1, max: 4 }), async (keys, delays, atOnce) => {
      const inFlight = new Set();
      const lastOf = new Map();
      const add = gather(
        ({ key }) => String(key),
        async (items) => {
          inFlight.add(items);
          const busy = [...inFlight].flat().map(({ key }) => key);
          expect([inFlight.size <= atOnce, new Set(busy).size]).toEqual([true, busy.length]);
          expect(items.filter(({ key, number }) => number <= lastOf.get(key))).toEqual([]);
          for (const { key, number } of items) lastOf.set(key, number);
          for (let left = delays[items[0].number % delays.length]; left > 0; left--) await setImmediate();
          inFlight.delete(items);
          return items.map(({ number }) => number);
        },
        { atOnce },
      );
      const answers = [];
      for (const burst of keys) {
        for (const key of burst) answers.push(add({ key, number: answers.length }));
        await setImmediate();
      }
      expect(await Promise.all(answers)).toEqual([...answers.keys()]);
    }),
    { seed: 1, numRuns: 60 },
  );
});
