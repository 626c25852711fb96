import { Doorbell } from '@countersign/runtime';
import type { Run } from './run.js';
import type { Runs } from './runs.js';

/** Covers a wake-up that went to another process, or was lost. */
const LOOK_AGAIN_MS = 250;

/** Returns the run once it is as awaited, or as it stands after `waitMs`. `stale` says that `known` may be behind. */
export async function awaitRun(
  runs: Runs,
  known: Run,
  isAwaited: (run: Run) => boolean,
  { waitMs, stale }: { waitMs: number; stale: boolean },
): Promise<Run> {
  const giveUpAt = performance.now() + waitMs;
  let run = known;
  const news = new Doorbell();
  if (stale) news.ring();
  const stopWatching = runs.watch(run.correlationId, news.ring);
  try {
    while (!isAwaited(run) && performance.now() < giveUpAt) {
      await news.wait(Math.min(LOOK_AGAIN_MS, giveUpAt - performance.now()));
      // The request is stored, so an outage now is no reason to answer with an error.
      run = (await runs.find(run.correlationId).catch(() => undefined)) ?? run;
    }
    return run;
  } finally {
    stopWatching();
  }
}
