/** An invariant does not hold. */
export class Broken extends Error {
  constructor(
    readonly check: string,
    detail: string,
  ) {
    super(detail);
  }
}

export function broken(check: string, detail: string): never {
  throw new Broken(check, detail);
}

/** The check that fails on any error that the simulation did not cause. */
export const NOTHING_THROWS = 'nothing throws';
