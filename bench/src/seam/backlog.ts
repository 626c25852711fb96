import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { Database } from '@countersign/database';
import type { Stack } from '@countersign/local-stack';
import { paymentSideSchema } from '@countersign/payments';
import { Outbox, type SeamBody } from '@countersign/seam';
import { randomPayment } from '../bank.js';
import { residentMiB } from '../memory.js';

const LIMIT_MS = 1_200_000;

/**
 * Commits `size` requests for a review to the saga's outbox at one instant, and times them until each has its process
 * and task. The memory is that of both services together.
 */
export async function drainBacklog(
  stack: Stack,
  size: number,
): Promise<{ perSecond: number; peakMiB: number }> {
  const db = await Database.open({ url: stack.urls.postgres, ...paymentSideSchema });
  try {
    const prefix = randomUUID().slice(0, 8);
    const outbox = new Outbox(db);
    await db.transaction(async (tx) => {
      for (let n = 0; n < size; n++) {
        outbox.add(tx, {
          correlationId: `${prefix}-${randomUUID()}`,
          step: 'risk-referral',
          body: referral(),
        });
        if (n % 1_000 === 0) await tx.query('SELECT 1');
      }
    });

    const start = performance.now();
    const { pids } = await stack.health();
    let peakMiB = 0;
    for (let left = size; left > 0;) {
      if (performance.now() - start > LIMIT_MS)
        throw new Error(`${left} messages of the backlog never arrived.`);
      // Counting takes longer as the cases grow, so it is done seldom until the end is near.
      await sleep(left > 4_000 ? 1_000 : 50);
      peakMiB = Math.max(peakMiB, await residentMiB([pids.payments, pids.tasks]));
      const [arrived] = await db.query<{ count: number }>(
        'SELECT count(*)::int FROM tasks.cases WHERE correlation_id BETWEEN $1 AND $2',
        [`${prefix}-00000000`, `${prefix}-g`],
      );
      left = size - (arrived?.count ?? 0);
    }
    const perSecond = (size * 1_000) / (performance.now() - start);
    console.log(`A backlog of ${size}: ${perSecond.toFixed(0)}/s, ${peakMiB.toFixed(0)} MiB`);
    return { perSecond, peakMiB };
  } finally {
    await db.close();
  }
}

function referral(): SeamBody {
  const factsJson = JSON.stringify({
    cause: 'risk-referral',
    payment: randomPayment(),
    referral: { rule: 'large-payment' },
  });
  const terms = {
    requiredPeople: 1,
    outcomes: ['approve', 'reject'],
    arbiterGroup: '',
    dueAt: new Date(Date.now() + 86_400_000),
  };
  return {
    $case: 'processRequested',
    value: { model: 'risk-review', factsJson, initiator: 'client', ...terms },
  };
}
