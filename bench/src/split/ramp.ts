import { percentile } from '../figure.js';
import { openLoop } from '../load.js';
import { untilSettled, type Home } from './home.js';
import { noWaits, type Waits } from './people.js';

const RATES = [20, 40, 80, 160, 320, 640];
export const CASES_A_SECOND = 10;
/** A contender that settles less than this share of what arrives is offered no more. */
const SWAMPED = 0.6;

/** People wait once the 95th percentile is over this. */
export const LIMITS_MS: Record<keyof Waits, number> = { timer: 500, request: 250, job: 500 };

/** Payments a second, and the 95th percentile of each wait in milliseconds. */
export type Step = Record<'offered' | 'settled' | keyof Waits, number>;

/** Offers each rate to each contender in turn, until all are swamped. Returns the steps of each. */
export async function ramp(homes: Home[], seconds: number): Promise<Map<Home, Step[]>> {
  const results = new Map(homes.map((home) => [home, [] as Step[]]));
  for (const offered of RATES) {
    for (const [home, steps] of results) {
      if (steps.some((step) => step.settled < SWAMPED * step.offered)) continue;
      const step = await offer(home, offered, seconds);
      console.log(
        `${home.name}, ${offered} a second: settled ${step.settled}; p95 ms: timer ${step.timer}, request ${step.request}, job ${step.job}`,
      );
      steps.push(step);
    }
  }
  return results;
}

async function offer(home: Home, offered: number, seconds: number): Promise<Step> {
  const waits = noWaits();
  const before = await home.progress();
  const start = performance.now();
  const [endedAt] = await Promise.all([
    openLoop({ perSecond: offered, seconds }, () => home.pay())
      .then(() => untilSettled(home))
      .then(() => performance.now()),
    openLoop({ perSecond: CASES_A_SECOND, seconds }, () => home.people.work(waits)),
  ]);
  const settled = (await home.progress()).settled - before.settled;
  const p95 = (samples: number[]) => Math.round(percentile(samples, 0.95));
  return {
    offered,
    settled: Math.round(settled / Math.max(seconds, (endedAt - start) / 1_000)),
    timer: p95(waits.timer),
    request: p95(waits.request),
    job: p95(waits.job),
  };
}
