import { setTimeout as sleep } from 'node:timers/promises';
import { sketch } from '@countersign/bpmn';
import pLimit from 'p-limit';
import { figure, type Figure } from '../figure.js';
import { COUNTERSIGN, Contender, FLOWABLE } from './contenders.js';

const BACKLOG = 100_000;
/** These jobs go first and are not timed, so that a JVM is warm. */
const WARM_UP = 30_000;
const LOT = 100;
const STALLED_MS = 120_000;
/** Our turn is short enough to fall in one fast spell of the machine, so we take two, and the slower counts. */
const TURNS = [COUNTERSIGN, FLOWABLE, COUNTERSIGN];

const WORK = 'flowable:expression="${amount + 1}" flowable:resultVariableName="total"';
const MODELS = {
  'async jobs': [
    `<serviceTask id="work" flowable:async="true" ${WORK}/><endEvent id="end"/>`,
    'start -> work -> end',
  ],
  'due timers': [
    `<intermediateCatchEvent id="wait">${sketch.timer('timeDuration', 'PT1S')}</intermediateCatchEvent>`,
    `<serviceTask id="work" ${WORK}/><endEvent id="end"/>`,
    'start -> wait -> work -> end',
  ],
};

/** A backlog of async jobs, and one of due timers, beside Flowable's async executor. Each job ends an instance. */
export default async function compareJobs(scale = 1): Promise<Figure[]> {
  const [size, warmUp] = [Math.round(BACKLOG * scale), Math.round(WARM_UP * scale)];
  const figures = [];
  for (const [name, parts] of Object.entries(MODELS)) {
    const [before = 0, peer = 0, after = 0] = await Contender.use(TURNS, async (...contenders) => {
      const rates = [];
      for (const contender of contenders) rates.push(await timeBacklog(contender, parts, size, warmUp));
      return rates;
    });
    const ours = Math.min(before, after);
    figures.push(
      figure(`jobs: ${name} a second, backlog of ${size}`, ours, peer, ours / peer, { atLeast: 3 }),
    );
  }
  return figures;
}

/** The backlog grows while the executor is off, and the engine is then started again with it on. */
async function timeBacklog(
  contender: Contender,
  parts: string[],
  size: number,
  warmUp: number,
): Promise<number> {
  await contender.start({ runsJobs: false });
  await contender.api.deploy('backlog', ...parts);
  await startMany(contender, size + warmUp);
  await contender.expect('jobs', size + warmUp);
  const endedBefore = await contender.count('ended');
  await contender.db.query('VACUUM ANALYZE');

  await contender.start({ runsJobs: true });
  const from = await untilLeft(contender, size);
  const late = await untilLeft(contender, size / 4);
  const to = await untilLeft(contender, 0);
  if (from.left < size / 2)
    throw new Error(`${contender.kind.name} was done too soon to be timed. Use a larger scale.`);
  await contender.expect('ended', endedBefore + size + warmUp);
  await contender.stop();
  const rateSince = ({ left, at }: typeof from) => (left * 1_000) / (to.at - at);
  const [whole, atEnd] = [rateSince(from), rateSince(late)];
  console.log(
    `${contender.kind.name}: ${whole.toFixed(0)} jobs a second, and ${atEnd.toFixed(0)} in the last quarter`,
  );
  // A JVM may still be compiling, so it is given the better of the two.
  return contender.kind === FLOWABLE ? Math.max(whole, atEnd) : whole;
}

/** Flowable would take longer to start them one by one than to run their jobs. */
async function startMany({ api, kind }: Contender, count: number): Promise<void> {
  if (kind !== FLOWABLE) {
    await pLimit(16).map(Array.from({ length: count }), () => api.start('backlog', { amount: 1 }));
    return;
  }
  await api.deploy(
    'many',
    `<serviceTask id="all" flowable:expression="\${starter.start('backlog', count)}"/><endEvent id="end"/>`,
    'start -> all -> end',
  );
  const lots = Array.from({ length: Math.ceil(count / LOT) }, (_, lot) => Math.min(LOT, count - lot * LOT));
  await pLimit(4).map(lots, (size) => api.start('many', { count: size }));
}

async function untilLeft(contender: Contender, most: number): Promise<{ left: number; at: number }> {
  for (let last = { left: Infinity, at: 0 }; ;) {
    const now = { left: await contender.count('jobs'), at: performance.now() };
    if (now.left <= most) return now;
    if (now.left < last.left) last = now;
    if (now.at - last.at > STALLED_MS)
      throw new Error(`${contender.kind.name} has stopped with ${now.left} jobs left.`);
    // Counting takes from the engine's time, so it is done seldom until the mark is near.
    await sleep(now.left - most > 5_000 ? 1_000 : 100);
  }
}
