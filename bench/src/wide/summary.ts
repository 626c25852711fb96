import { figure, median, share, type Figure } from '../figure.js';
import type { Timing } from './timing.js';

/** Below this, two times differ more by the machine's noise than by the store. */
const NOISE_MS = 10;

/** Every trial on the large store beside the usual one, and a few figures that sum up the interface. */
export function figuresOf(kind: string, usual: Timing, large: Timing): { each: Figure[]; summary: Figure[] } {
  const pairs = [...large.ms].flatMap(([name, ours]) => {
    const peer = usual.ms.get(name);
    return peer === undefined ? [] : { name, ours, peer };
  });
  const untimed = new Set([...usual.untimed, ...large.untimed]);

  type Pair = (typeof pairs)[number];
  const line = (what: string, { ours, peer }: Omit<Pair, 'name'>) =>
    share(`wide, ${kind}: ${what}`, ours, peer);
  const top = (what: string, measure: (pair: Pair) => number) =>
    pairs
      .toSorted((a, b) => measure(b) - measure(a))
      .slice(0, 1)
      .map((pair) => line(`${what}, ms: ${pair.name}`, pair));
  const all = pairs.length + untimed.size;
  // Only a gap is worth a mark among the targets.
  const goal = untimed.size > 0 ? { atLeast: 1 } : undefined;
  const middle = (side: 'ours' | 'peer') => median(pairs.map((pair) => pair[side]));
  return {
    each: pairs.map((pair) => line(`${pair.name}, ms`, pair)),
    summary: [
      figure(`wide, ${kind}: trials timed, of all`, pairs.length, all, pairs.length / all, goal),
      line('median ms', { ours: middle('ours'), peer: middle('peer') }),
      ...top('slowest', ({ ours }) => ours),
      ...top('greatest growth', ({ ours, peer }) => ours / Math.max(peer, NOISE_MS)),
    ],
  };
}
