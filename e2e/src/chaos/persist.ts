import { setTimeout } from 'node:timers/promises';
import { ApiError, type CountersignClient } from '@countersign/client';
import type { Cluster } from './cluster.js';

const PATIENCE_MS = 6_000;
const GIVE_UP_MS = 300_000;
let turn = 0;

/**
 * Calls as a careful client does: again, on the other node, until it has an answer. A call that it tires of stays in
 * flight, and may land beside its repeat.
 */
export async function persist<Result>(
  cluster: Cluster,
  user: string,
  call: (client: CountersignClient) => Promise<Result>,
  patienceMs = PATIENCE_MS,
): Promise<Result> {
  const giveUpAt = performance.now() + GIVE_UP_MS;
  for (let node = turn++; ; node++) {
    try {
      const tired = setTimeout(patienceMs, undefined, { ref: false }).then(() =>
        Promise.reject(new Error('No answer.')),
      );
      return await Promise.race([call(cluster.client(user, node)), tired]);
    } catch (error) {
      // A 500 is a defect, since an outage is a 503.
      const answered = error instanceof ApiError && ![429, 503].includes(error.status);
      if (answered || performance.now() > giveUpAt) throw error;
      await setTimeout(500);
    }
  }
}
