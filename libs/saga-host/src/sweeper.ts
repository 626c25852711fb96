import { BackgroundLoop, log } from '@countersign/runtime';
import type { Run } from './runs/run.js';
import type { Runs } from './runs/runs.js';
import type { Workflows } from './workflows.js';

const PAGE = 100;
const REST_MS = 3_000;
const REST_BETWEEN_PAGES_MS = 200;
/** Whoever wrote something this recently is still about to tell Temporal. */
const GRACE_MS = 2_000;

/**
 * Walks the unfinished runs, for ever. It starts a workflow for any that has none, so terminating one stops
 * nothing, and wakes any that has had news, in case the first wake-up was lost.
 */
export function sweeper(runs: Runs, workflows: Workflows): BackgroundLoop {
  let after = '';
  return new BackgroundLoop({
    name: 'the sweeper',
    pollMs: REST_MS,
    async work() {
      const page = await runs.page('unfinished', after, PAGE);
      after = page.length < PAGE ? '' : (page.at(-1)?.correlationId ?? '');
      await sweep(runs, workflows, page, (at) => Date.now() - at.getTime() > GRACE_MS);
      return after === '' ? undefined : REST_BETWEEN_PAGES_MS;
    },
  });
}

/** One page of the sweeper's walk. `isOld` says whether a write has had its time to reach Temporal. */
export async function sweep(
  runs: Runs,
  workflows: Workflows,
  page: Run[],
  isOld: (at: Date) => boolean,
): Promise<void> {
  for (const { correlationId } of await workflows.missing(page.filter(({ createdAt }) => isOld(createdAt)))) {
    const run = await runs.find(correlationId);
    if (!run || run.endedAt) continue;
    log.warn({ correlationId }, 'starting a workflow for an unfinished saga that has none');
    // One that cannot be started must not hold up those after it.
    await workflows
      .start(run)
      .catch((err: unknown) => log.error({ err, correlationId }, 'a workflow could not be started'));
  }
  for (const run of page.filter(({ newsAt }) => newsAt && isOld(newsAt))) {
    await workflows.wake(run);
    await runs.markTold(run);
  }
}
