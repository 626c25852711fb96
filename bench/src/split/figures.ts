import { share, type Figure } from '../figure.js';
import type { Waits } from './people.js';
import { LIMITS_MS, type Step } from './ramp.js';

/** One contender at rising rates. The saga has no pool. */
export interface Curve {
  name: string;
  pool?: number;
  steps: Step[];
}

const WAITS: Record<string, (keyof Waits)[]> = {
  'timers or requests wait': ['timer', 'request'],
  "people's async jobs wait": ['job'],
};

/** The saga is `ours` and the engine is the peer. Nothing has a target, since the outcome is the question. */
export function rateFigures(saga: Curve, engine: Curve): Figure[] {
  const title = `split, saga beside ${engine.name}, pool of ${engine.pool}`;
  const most = ({ steps }: Curve) => Math.max(...steps.map(({ settled }) => settled));
  return [
    { ...share(`${title}: most settled a second`, most(saga), most(engine)), curves: [saga, engine] },
    ...Object.entries(WAITS).map(([what, kinds]) => {
      const [ours, peer] = [onset(saga, kinds), onset(engine, kinds)];
      const never = [ours.never && saga.name, peer.never && engine.name].filter(Boolean).join(', ');
      const note = never && ` (not yet: ${never})`;
      return share(`${title}: rate at which ${what}${note}`, ours.offered, peer.offered);
    }),
  ];
}

/** The lowest rate from which on people waited, so that one stall does not count; or else the highest that was tried. */
function onset({ steps }: Curve, kinds: (keyof Waits)[]): { offered: number; never: boolean } {
  const lastCalm = steps.findLastIndex((step) => kinds.every((kind) => step[kind] <= LIMITS_MS[kind]));
  const first = steps[lastCalm + 1];
  return { offered: (first ?? steps[lastCalm])?.offered ?? NaN, never: !first };
}
