import { figure, median, percentile, type Figure } from '../figure.js';
import { closedLoop, type Round } from '../load.js';
import { residentMiB } from '../memory.js';
import { COUNTERSIGN, Contender, FLOWABLE } from './contenders.js';
import { variablesOf, type ProcessApi } from './rest.js';

const CLIENTS = 16;
/** A JVM that shares two cores with its load goes on compiling for five minutes or more. */
const WARM_UP_ROUNDS = { level: 6, most: 30 };
const ROUND_S = 20;
/** Short turns, so that the machine's slow spells fall on both alike. */
const TURNS = { count: 6, seconds: 10 };

/** Flowable ignores `differentFrom`, and so has less to check. */
const APPROVAL = [
  '<userTask id="first" name="First approval" flowable:candidateGroups="compliance"/>',
  '<userTask id="second" name="Second approval" flowable:candidateGroups="compliance" countersign:differentFrom="first"/>',
  '<exclusiveGateway id="approved"/><endEvent id="accepted"/><endEvent id="rejected"/>',
  "start -> first -> approved -[decision == 'approve']-> second -> accepted",
  "approved -[decision != 'approve']-> rejected",
];

/** A two-person approval over REST, with history on, beside Flowable. */
export default function compareTasks(scale = 1): Promise<Figure[]> {
  return Contender.use([COUNTERSIGN, FLOWABLE], async (...contenders) => {
    const runs = [];
    for (const contender of contenders) {
      await contender.start({ runsJobs: true });
      await contender.api.deploy('approval', ...APPROVAL);
      const emptyBytes = await contender.storedBytes();
      const warmUp = await warm(contender, ROUND_S * scale);
      runs.push({ contender, emptyBytes, warmUp, rounds: [] as Round[] });
    }
    for (let round = 0; round < TURNS.count; round++)
      for (const { contender, rounds } of runs) rounds.push(await load(contender, TURNS.seconds * scale));

    const results = [];
    for (const { contender, emptyBytes, warmUp, rounds } of runs) {
      const memory = await residentMiB([contender.pid]);
      const approvals = [...warmUp, ...rounds].reduce((sum, { latenciesMs }) => sum + latenciesMs.length, 0);
      await contender.expect('ended', approvals);
      await contender.expect('completedTasks', 2 * approvals);
      await contender.stop();
      results.push({
        rate: median(rounds.map(({ perSecond }) => perSecond)),
        p99: percentile(
          rounds.flatMap(({ latenciesMs }) => latenciesMs),
          0.99,
        ),
        bytes: ((await contender.storedBytes()) - emptyBytes) / approvals,
        memory,
      });
    }
    const [ours, peer] = results;
    if (!ours || !peer) throw new Error('Expected two results.');
    const row = (metric: string, key: keyof typeof ours, goal: Parameters<typeof figure>[4]) =>
      figure(`tasks: ${metric}`, ours[key], peer[key], ours[key] / peer[key], goal);
    return [
      row(`approvals a second, ${CLIENTS} clients`, 'rate', { atLeast: 5 }),
      row('p99 of an approval, ms', 'p99', { atMost: 1 }),
      row('bytes stored for each', 'bytes', { atMost: 0.5 }),
      row('resident MiB', 'memory', { atMost: 0.5 }),
    ];
  });
}

/** Until several rounds in a row have been no more than 3% faster than all before them. */
async function warm(contender: Contender, seconds: number): Promise<Round[]> {
  const rounds: Round[] = [];
  const best = (among: Round[]) => Math.max(...among.map(({ perSecond }) => perSecond));
  const { level, most } = WARM_UP_ROUNDS;
  const isRising = () =>
    rounds.length <= level || best(rounds.slice(-level)) > 1.03 * best(rounds.slice(0, -level));
  while (isRising() && rounds.length < most) rounds.push(await load(contender, seconds));
  return rounds;
}

async function load({ api, kind, db }: Contender, seconds: number): Promise<Round> {
  const round = await closedLoop(
    { clients: CLIENTS, seconds },
    () => approve(api),
    () => Promise.resolve(),
  );
  // Or a short run would end before autovacuum has told the planner how the tables have grown.
  await db.query('VACUUM ANALYZE');
  console.log(`${kind.name}: ${round.perSecond.toFixed(0)} approvals a second`);
  return round;
}

/** Seven requests: a start, and then each of two people finds, claims and completes a task. */
async function approve(api: ProcessApi): Promise<void> {
  const id = await api.start('approval', { amount: '1250.00', currency: 'EUR', reference: 'Invoice 2041' });
  for (const user of ['officer-1', 'officer-2']) {
    const { data } = await api.call<{ data: { id: string }[] }>(
      user,
      `runtime/tasks?candidateGroup=compliance&processInstanceId=${id}`,
    );
    const task = `runtime/tasks/${data[0]?.id ?? 'none-was-found'}`;
    await api.call(user, task, { action: 'claim', assignee: user });
    await api.call(user, task, { action: 'complete', variables: variablesOf({ decision: 'approve' }) });
  }
}
