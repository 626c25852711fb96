import type { Result } from '../simulator.js';
import { bundleMutant } from './bundle-mutant.js';
import type { Mutant } from './mutants.js';

/** The first scenario that fails on a mutant: that of its remembered seed, or else of one of `seeds`. */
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
  for await (const result of simulate(url, rememberedFirst())) if (result.failure) return result;
  return undefined;
}
