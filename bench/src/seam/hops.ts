import { setTimeout as sleep } from 'node:timers/promises';
import type { Stack } from '@countersign/local-stack';
import { LISTED_NAME, clientOf, randomPayment } from '../bank.js';
import { requireSettled } from '../callers.js';

interface Hops {
  straightMs: number[];
  toTaskMs: number[];
  toSettledMs: number[];
}

const APPROVAL = { decision: 'approve', reason: 'Another company' };
const POLL_MS = 3;
const MAX_POLLS = 5_000;
/** Each measurement starts on an idle stack, so none pays for what the one before it left to do. */
const REST_MS = 50;

/** One client, by REST: a straight-through payment, then a hit through both of its approvals, in turn. */
export async function timeHops(stack: Stack, samples: number): Promise<Hops> {
  const [client, first, second] = await Promise.all([
    clientOf(stack, 'client'),
    clientOf(stack, 'officer-1'),
    clientOf(stack, 'officer-2'),
  ]);
  const hops: Hops = { straightMs: [], toTaskMs: [], toSettledMs: [] };

  for (let sample = 0; sample < samples; sample++) {
    await timed(hops.straightMs, async () => requireSettled(await client.pay(randomPayment())));

    const hit = { ...randomPayment(), creditorName: LISTED_NAME };
    const openTask = () =>
      poll(async () => (await first.listTasks({ processInstanceBusinessKey: hit.correlationId })).data[0]);
    const task = await timed(hops.toTaskMs, () => client.pay(hit).then(openTask));
    await first.completeTask(task.id, APPROVAL);

    const { id } = await openTask();
    await timed(hops.toSettledMs, async () => {
      await second.completeTask(id, APPROVAL);
      requireSettled(
        await poll(async () => {
          const payment = await client.getPayment(hit.correlationId);
          return payment.endedAt === undefined ? undefined : payment;
        }),
      );
    });
  }
  return hops;
}

async function timed<Result>(samples: number[], work: () => Promise<Result>): Promise<Result> {
  await sleep(REST_MS);
  const start = performance.now();
  const result = await work();
  samples.push(performance.now() - start);
  return result;
}

async function poll<Found>(look: () => Promise<Found | undefined>): Promise<Found> {
  for (let polls = 0; polls < MAX_POLLS; polls++) {
    const found = await look();
    if (found) return found;
    await sleep(POLL_MS);
  }
  throw new Error('A message did not cross the seam.');
}
