import type { Result } from './simulator.js';

/** A scenario's schedule and, if it failed, why, and the command that plays it again. */
export function describeResult({ seed, schedule, failure }: Result, mutant?: string): string {
  const replay = `npm run simulate -- --seed ${seed}${mutant === undefined ? '' : ` --mutant ${mutant}`}`;
  const verdict = failure
    ? [`Seed ${seed} breaks "${failure.check}": ${failure.detail}`, `Replay it with: ${replay}`]
    : [`Seed ${seed} breaks nothing.`];
  return [...schedule, '', ...verdict].join('\n');
}

export function describeTally(tally: Result['tally']): string {
  return Object.keys(tally)
    .sort()
    .map((what) => `${String(tally[what]).padStart(9)}  ${what}`)
    .join('\n');
}
