import { NOTHING_THROWS } from '../checks/broken.js';
import type { Result } from '../simulator.js';
import { bundleMutant } from './bundle-mutant.js';
import type { Mutant } from './mutants.js';

/**
 * The first scenario in which a mutant breaks an invariant: that of its remembered seed, or else of one of `seeds`.
 * An exception does not count, since a clumsy edit could cause it and it would show nothing about the rule.
 */
export async function catchMutant(
  url: string,
  mutant: Mutant,
  seeds: Iterable<number>,
): Promise<Result | undefined> {
  function* rememberedFirst(): Generator<number> {
    if (mutant.seed !== undefined) yield mutant.seed;
    yield* seeds;
  }

  const simulate = await bundleMutant(mutant);
  for await (const result of simulate(url, rememberedFirst())) {
    if (result.failure && result.failure.check !== NOTHING_THROWS) return result;
  }
  return undefined;
}
