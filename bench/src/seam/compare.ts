import { startStack, type SeamTransport } from '@countersign/local-stack';
import { checkBooks, openBank } from '../bank.js';
import { figure, median, type Figure } from '../figure.js';
import { drainBacklog } from './backlog.js';
import { timeHops } from './hops.js';

const WARM_UP = 150;
const SAMPLES = 200;

/** The hop in each direction beside a straight-through payment, and a large backlog beside a small one. */
export default async function compareSeam(): Promise<Figure[]> {
  return [...(await over('grpc')), ...(await over('kafka'))];
}

async function over(seam: SeamTransport): Promise<Figure[]> {
  const stack = await startStack({ seam });
  try {
    await openBank(stack);
    await timeHops(stack, WARM_UP);
    const hops = await timeHops(stack, SAMPLES);
    await checkBooks(stack);
    const straight = median(hops.straightMs);
    const hop = (name: string, samples: number[]) =>
      figure(`seam, ${seam}: ${name}, median ms`, median(samples), straight, median(samples) / straight, {
        atMost: 3,
      });

    await drainBacklog(stack, 10_000);
    const [small, large] = [await drainBacklog(stack, 10_000), await drainBacklog(stack, 100_000)];
    const backlog = `seam, ${seam}: backlog of 100,000 beside 10,000`;
    return [
      hop('sending a hit to its task being visible', hops.toTaskMs),
      hop('last approval to settled', hops.toSettledMs),
      figure(`${backlog}, per second`, large.perSecond, small.perSecond, large.perSecond / small.perSecond, {
        atLeast: 0.9,
      }),
      figure(`${backlog}, peak MiB`, large.peakMiB, small.peakMiB, large.peakMiB / small.peakMiB, {
        atMost: 1.1,
      }),
    ];
  } finally {
    await stack.stop();
  }
}
