import { startStack } from '@countersign/local-stack';
import { checkBooks, openBank, randomPayment } from '../bank.js';
import { restCaller } from '../callers.js';
import { median, percentile, share, type Figure } from '../figure.js';
import { closedLoop } from '../load.js';
import { startTutorial, untilIdle } from '../saga/tutorial.js';
import { payFile, type FileRound } from './pay-file.js';
import { readOfac } from './read-ofac.js';

const TUTORIAL_LOAD = { clients: 32, seconds: 10 };

/** Files of payments to different creditors, screened against OFAC's list, beside the tutorial-style saga. */
export default async function compareBulk(scale: number, ofac: string): Promise<Figure[]> {
  const [smallSize, largeSize] = [Math.ceil(10_000 * scale), Math.ceil(100_000 * scale)];
  const lists = await readOfac(ofac);
  await using stopping = new AsyncDisposableStack();
  const stack = await startStack({ parts: ['postgres', 'temporal', 'signIn', 'payments', 'tasks'] });
  stopping.defer(() => stack.stop());
  await openBank(stack);
  await stack.client('operator').screening.importLists(lists);
  const single = stopping.adopt(await restCaller(stack), (caller) => caller.close());
  const tutorial = stopping.adopt(await startTutorial(stack), (peer) => peer.stop());

  async function tutorialRound(): Promise<number> {
    const send = () => tutorial.settle(randomPayment());
    const { perSecond } = await closedLoop(TUTORIAL_LOAD, send, () => untilIdle(tutorial.client));
    console.log(`tutorial: ${perSecond.toFixed(1)}/s`);
    return perSecond;
  }

  await tutorialRound();
  await payFile(stack, smallSize, single);
  const [peer, small] = [[] as number[], [] as FileRound[]];
  for (let round = 0; round < 2; round++) {
    peer.push(await tutorialRound());
    small.push(await payFile(stack, smallSize, single));
  }
  const large = await payFile(stack, largeSize, single);
  peer.push(await tutorialRound());
  small.push(await payFile(stack, smallSize, single));
  const alone = await closedLoop(
    { clients: 1, seconds: 2 },
    () => single.settle(randomPayment()),
    () => Promise.resolve(),
  );
  await checkBooks(stack);

  const [peerRate, smallRate] = [median(peer), median(small.map(({ perSecond }) => perSecond))];
  // The last small file comes after the large one, whose memory it may not have given back.
  const smallMiB = Math.max(...small.slice(0, -1).map(({ peakMiB }) => peakMiB));
  return [
    share(`bulk, ${smallSize}: per second`, smallRate, peerRate, { atLeast: 100 }),
    share(`bulk, ${largeSize}: per second`, large.perSecond, peerRate, { atLeast: 100 }),
    share(`bulk, ${largeSize} beside ${smallSize}: per second`, large.perSecond, smallRate, { atLeast: 0.9 }),
    share(`bulk, ${largeSize} beside ${smallSize}: peak MiB`, large.peakMiB, smallMiB, { atMost: 1.25 }),
    share(
      'bulk, single payments meanwhile, beside none: median ms',
      median(large.singlesMs),
      median(alone.latenciesMs),
    ),
    share(
      'bulk, single payments meanwhile, beside none: slowest ms',
      percentile(large.singlesMs, 1),
      percentile(alone.latenciesMs, 1),
    ),
  ];
}
