import { Broken, NOTHING_THROWS } from './checks/broken.js';
import { Scenario } from './scenario.js';
import { Site } from './site.js';
import { World, readable } from './world.js';

export interface Result {
  seed: number;
  schedule: string[];
  /** How often each fault struck and each ending came about. */
  tally: Record<string, number>;
  failure?: { check: string; detail: string };
}

/** Plays each seed in turn, on a database that it empties each time. A mutant is another bundle of this file. */
export async function* simulate(url: string, seeds: Iterable<number>): AsyncGenerator<Result> {
  const site = await Site.open(url);
  try {
    for (const seed of seeds) {
      const world = new World(seed);
      const scenario = new Scenario(world, site, await site.prepareFor(world));
      const failure = await scenario.play().then(() => undefined, failureOf);
      yield { seed, schedule: world.schedule, tally: world.tally, failure };
    }
  } finally {
    await site.close();
  }
}

function failureOf(error: unknown): Result['failure'] {
  if (error instanceof Broken) return { check: error.check, detail: readable(error.message) };
  return { check: NOTHING_THROWS, detail: (error as Error).stack ?? String(error) };
}
