import { readFileSync } from 'node:fs';

const TOLERATED_SHARE = 0.05;
/** The eighth number of /proc/stat. Those after it are already counted in the first two. */
const STEAL = 7;

/** Runs `work`, and warns if a virtual machine's host kept its cores from it, which spoils even the ratios. */
export async function mindingStolenTime<Result>(work: () => Promise<Result>): Promise<Result> {
  if (process.platform !== 'linux') return work();
  const before = ticks();
  const result = await work();
  const spent = ticks().map((count, kind) => count - (before[kind] ?? 0));
  const share = (spent[STEAL] ?? 0) / spent.reduce((sum, count) => sum + count);
  if (share > TOLERATED_SHARE)
    console.warn(
      `*** The host took ${Math.round(100 * share)}% of the CPU time. Do not trust these figures. ***`,
    );
  return result;
}

function ticks(): number[] {
  const numbers = readFileSync('/proc/stat', 'utf8').match(/\d+/g) ?? [];
  return numbers.slice(0, STEAL + 1).map(Number);
}
