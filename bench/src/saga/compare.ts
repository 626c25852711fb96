import { startStack } from '@countersign/local-stack';
import { checkBooks, openBank, randomPayment } from '../bank.js';
import { grpcCaller, restCaller } from '../callers.js';
import { figure, median, percentile, type Figure } from '../figure.js';
import { closedLoop, openLoop, type Round } from '../load.js';
import { cpuFigures } from './cpu.js';
import { startTutorial, untilIdle } from './tutorial.js';

/** V8 goes on compiling for about 1,500 payments. */
const WARM_UP = { clients: 8, seconds: 8, rounds: 2 };
/** Short turns, so that the machine's slow spells fall on all alike. */
const ONE = { clients: 1, seconds: 2, rounds: 8 };
const MANY = { clients: 32, seconds: 8, rounds: 3 };
/** Steady arrivals at this share of the tutorial's best rate, so that it too can keep up. */
const STEADY = { share: 0.6, seconds: 8, rounds: 3 };
const PROFILED = { clients: 32, seconds: 20 };

type Contender = 'gRPC' | 'REST' | 'tutorial' | 'empty';
type Rounds = Record<Contender, Round[]>;

/** Single payments through the public API, beside the tutorial-style saga and an empty workflow. */
export default async function compareSagas(): Promise<Figure[]> {
  const stack = await startStack({ parts: ['postgres', 'temporal', 'signIn', 'payments', 'tasks'] });
  try {
    await openBank(stack);
    const [grpc, rest, tutorial] = await Promise.all([
      grpcCaller(stack),
      restCaller(stack),
      startTutorial(stack),
    ]);
    const contenders: Record<Contender, () => Promise<void>> = {
      gRPC: () => grpc.settle(randomPayment()),
      tutorial: () => tutorial.settle(randomPayment()),
      REST: () => rest.settle(randomPayment()),
      empty: () => tutorial.runEmpty(),
    };

    async function alternate(load: typeof ONE): Promise<Rounds> {
      const results: Rounds = { gRPC: [], REST: [], tutorial: [], empty: [] };
      for (let round = 0; round < load.rounds; round++) {
        for (const [name, send] of Object.entries(contenders)) {
          const result = await closedLoop(load, send, () => untilIdle(tutorial.client));
          console.log(
            `${name}, ${load.clients} at once: ${result.perSecond.toFixed(0)}/s, median ${median(result.latenciesMs).toFixed(1)} ms`,
          );
          results[name as Contender].push(result);
        }
      }
      return results;
    }

    try {
      await alternate(WARM_UP);
      const [one, many] = [await alternate(ONE), await alternate(MANY)];
      const perSecond = STEADY.share * median(many.tutorial.map((round) => round.perSecond));
      const steady = { gRPC: [] as number[], REST: [] as number[], tutorial: [] as number[] };
      for (let round = 0; round < STEADY.rounds; round++) {
        for (const name of ['gRPC', 'tutorial', 'REST'] as const)
          steady[name].push(...(await openLoop({ ...STEADY, perSecond }, contenders[name])));
      }
      const cpu = await cpuFigures(stack, () =>
        closedLoop(PROFILED, contenders.gRPC, () => untilIdle(tutorial.client)),
      );
      const figures = [...figuresOf(one, many), ...steadyFigures(steady, perSecond), ...cpu];
      await checkBooks(stack);
      return figures;
    } finally {
      grpc.close();
      rest.close();
      await tutorial.stop();
    }
  } finally {
    await stack.stop();
  }
}

function figuresOf(one: Rounds, many: Rounds): Figure[] {
  const latency = (name: Contender, share: number) =>
    percentile(
      one[name].flatMap(({ latenciesMs }) => latenciesMs),
      share,
    );
  const rate = (name: Contender) => median(many[name].map(({ perSecond }) => perSecond));
  return (['gRPC', 'REST'] as const).flatMap((api) => {
    const [ours, peer] = [latency(api, 0.5), latency('tutorial', 0.5)];
    const [ourTail, peerTail] = [latency(api, 0.99), latency('tutorial', 0.99)];
    return [
      figure(`saga, ${api}, 1 client: median ms`, ours, peer, peer / ours, { atLeast: 4 }),
      figure(`saga, ${api}, 1 client: p99 ms`, ourTail, peerTail, peerTail / ourTail),
      figure(
        `saga, ${api}, 32 clients: per second`,
        rate(api),
        rate('tutorial'),
        rate(api) / rate('tutorial'),
        { atLeast: 3 },
      ),
      figure(
        `saga, ${api}, 32 clients: share of an empty workflow's rate`,
        rate(api),
        rate('empty'),
        rate(api) / rate('empty'),
        { atLeast: 0.7 },
      ),
    ];
  });
}

function steadyFigures(steady: Record<Exclude<Contender, 'empty'>, number[]>, perSecond: number): Figure[] {
  console.log(`Steady arrivals were ${perSecond.toFixed(1)} a second.`);
  return (['gRPC', 'REST'] as const).flatMap((api) =>
    Object.entries({ median: 0.5, p99: 0.99 }).map(([name, share]) => {
      const [ours, peer] = [percentile(steady[api], share), percentile(steady.tutorial, share)];
      return figure(`saga, ${api}, steady arrivals: ${name} ms`, ours, peer, peer / ours);
    }),
  );
}
