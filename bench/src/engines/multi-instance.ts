import { setTimeout as sleep } from 'node:timers/promises';
import { sketch } from '@countersign/bpmn';
import { figure, median, type Figure } from '../figure.js';
import { COUNTERSIGN, Contender } from './contenders.js';

const SIZES = [10, 100, 1_000];
/** Each size gets through this many instances of the activity in a round. */
const WORK_PER_ROUND = 1_000;
const ROUNDS = 3;

interface Shape {
  xml: (size: number) => string;
  finish: (contender: Contender, id: string) => Promise<void>;
}

const automatic = (sequential: boolean, async: boolean): Shape => ({
  xml: (size) =>
    `<serviceTask id="each" flowable:expression="\${loopCounter}" flowable:async="${async}">${sketch.multiInstance(size, sequential)}</serviceTask>`,
  async finish(contender) {
    while (async && (await contender.count('jobs')) > 0) await sleep(5);
  },
});

const SHAPES: Record<string, Shape> = {
  'parallel, sync': automatic(false, false),
  'sequential, sync': automatic(true, false),
  'parallel, async': automatic(false, true),
  'sequential, async': automatic(true, true),
  'parallel user tasks': {
    xml: (size) =>
      `<userTask id="each" flowable:candidateGroups="compliance">${sketch.multiInstance(size)}</userTask>`,
    async finish({ api }, instanceId) {
      const path = `runtime/tasks?size=1000&processInstanceId=${instanceId}`;
      for (const { id } of (await api.call<{ data: { id: string }[] }>('officer-1', path)).data)
        await api.call('officer-1', `runtime/tasks/${id}`, { action: 'complete' });
    },
  },
};

/** Whether cost grows in step with the work: the time for each instance of an activity, beside that at the size before. */
export default function compareSizes(scale = 1): Promise<Figure[]> {
  return Contender.use([COUNTERSIGN], async (ours) => {
    await ours.start({ runsJobs: true });
    const figures: Figure[] = [];
    let started = 0;
    for (const [name, { xml, finish }] of Object.entries(SHAPES)) {
      const samples = new Map(SIZES.map((size): [number, number[]] => [size, []]));
      for (const size of SIZES)
        await ours.api.deploy(`of${size}`, xml(size), '<endEvent id="end"/>', 'start -> each -> end');
      for (let round = 0; round <= Math.ceil(ROUNDS * scale); round++) {
        for (const [size, times] of samples) {
          const begun = performance.now();
          for (let done = 0; done < WORK_PER_ROUND; done += size, started++)
            await finish(ours, await ours.api.start(`of${size}`));
          // The first round warms up.
          if (round > 0) times.push(((performance.now() - begun) * 1_000) / WORK_PER_ROUND);
        }
      }
      await ours.expect('ended', started);
      const costs = [...samples.values()].map(median);
      for (const [at, cost] of costs.entries()) {
        const before = costs[at - 1];
        const metric = `multi-instance, ${name}: µs for each of ${SIZES[at]} beside ${SIZES[at - 1]}`;
        if (before) figures.push(figure(metric, cost, before, cost / before, { atMost: 1.5 }));
      }
    }
    return figures;
  });
}
