import { setTimeout } from 'node:timers/promises';
import { startStack } from '@countersign/local-stack';
import { checkBooks, clientOf, openBank, randomPayment } from '../bank.js';
import { grpcCaller, restCaller } from '../callers.js';
import { median, share, type Figure } from '../figure.js';
import { closedLoop, openLoop } from '../load.js';
import { residentMiB } from '../memory.js';

const SERVED = { clients: 32, seconds: 10 };
const TIMES = 10;
const MINUTES = 3;
const SECONDS = 60 * MINUTES;

/** Offers ten times the payments that it can serve, half by each protocol, and compares it with itself. */
export default async function compareOverload(): Promise<Figure[]> {
  await using stopping = new AsyncDisposableStack();
  const stack = await startStack({ parts: ['postgres', 'temporal', 'signIn', 'payments', 'tasks'] });
  stopping.defer(() => stack.stop());
  await openBank(stack);
  const rest = stopping.adopt(await restCaller(stack), (caller) => caller.close());
  const grpc = stopping.adopt(await grpcCaller(stack), (caller) => caller.close());
  const [{ pids }, auditor] = await Promise.all([stack.health(), clientOf(stack, 'auditor')]);

  const drained = async () => {
    while ((await auditor.searchPayments({ status: 'processing', limit: 1 })).items.length > 0)
      await setTimeout(200);
  };
  const serve = () => closedLoop(SERVED, () => rest.settle(randomPayment()), drained);
  await serve();
  const before = await serve();

  const accepted: string[] = [];
  const refusalsMs: number[] = [];
  const memory: number[] = [];
  const start = performance.now();
  await Promise.all([
    openLoop({ perSecond: TIMES * before.perSecond, seconds: SECONDS }, async () => {
      const [payment, sentAt] = [randomPayment(), performance.now()];
      if (await (Math.random() < 0.5 ? rest : grpc).offer(payment)) accepted.push(payment.correlationId);
      else refusalsMs.push(performance.now() - sentAt);
    }),
    openLoop({ perSecond: 1, seconds: SECONDS }, async () => {
      memory.push(await residentMiB([pids.payments]));
    }),
  ]);
  const calmAt = performance.now();
  await drained();
  const [drainSeconds, allSeconds] = [calmAt, start].map((since) => (performance.now() - since) / 1_000) as [
    number,
    number,
  ];
  const after = await serve();

  let settled = 0;
  for (const id of accepted) if ((await auditor.getPayment(id)).status === 'settled') settled++;
  console.log(
    `${accepted.length} accepted and ${refusalsMs.length} refused; the backlog was gone ${drainSeconds.toFixed(0)} s later.`,
  );
  const peaks = Array.from({ length: MINUTES }, (_, minute) =>
    Math.max(...memory.slice(60 * minute, 60 * (minute + 1))),
  );
  console.log(`Its peak memory in each minute was ${peaks.map(Math.round).join(', ')} MiB.`);
  const [earlierPeak = NaN, lastPeak = NaN] = peaks.slice(-2);
  await checkBooks(stack);

  return [
    share('overload: settled, of those accepted', settled, accepted.length, { atLeast: 1 }),
    share('overload: settled a second, beside before', settled / allSeconds, before.perSecond),
    share(
      "overload: a refusal's median ms, beside a payment's before",
      median(refusalsMs),
      median(before.latenciesMs),
    ),
    share('overload: peak MiB, last minute beside the one before', lastPeak, earlierPeak, { atMost: 1.1 }),
    share('overload: per second afterwards, beside before', after.perSecond, before.perSecond, {
      atLeast: 0.8,
    }),
  ];
}
