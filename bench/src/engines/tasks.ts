import { median, percentile, share, type Figure, type Goal } from '../figure.js';
import { closedLoop, type Round } from '../load.js';
import { residentMiB } from '../memory.js';
import { untilQuiet } from '../quiet.js';
import { COUNTERSIGN, Contender, FLOWABLE } from './contenders.js';
import { variablesOf, type ProcessApi } from './rest.js';

/** The targets are for the first. */
const CLIENTS = [16, 1, 64] as const;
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

interface Turn extends Round {
  residentMiB: number;
}

interface Run {
  contender: Contender;
  emptyBytes: number;
  /** The warm-up's too. */
  rounds: Turn[];
}

/** A two-person approval over REST, with history on, beside Flowable. */
export default function compareTasks(scale = 1): Promise<Figure[]> {
  return Contender.use([COUNTERSIGN, FLOWABLE], async (...contenders) => {
    const runs: Run[] = [];
    for (const contender of contenders) {
      await contender.start({ runsJobs: true });
      await contender.api.deploy('approval', ...APPROVAL);
      const emptyBytes = await contender.storedBytes();
      runs.push({ contender, emptyBytes, rounds: await warm(contender, ROUND_S * scale) });
    }

    const figures: Figure[] = [];
    async function compare(metric: string, of: (run: Run) => number | Promise<number>, goal?: Goal) {
      const [ours = 0, peer = 0] = await Promise.all(runs.map(async (run) => of(run)));
      figures.push(share(`tasks, ${metric}`, ours, peer, goal));
    }
    for (const clients of CLIENTS) {
      // The first turn is not counted: one of them has been idle while the other warmed up.
      for (let turn = 0; turn <= TURNS.count; turn++)
        for (const { contender, rounds } of runs)
          rounds.push(await load(contender, clients, TURNS.seconds * scale));
      const [name, hasTargets] = [`${clients} at once`, clients === CLIENTS[0]];
      await compare(`${name}: approvals a second`, rateOf, hasTargets ? { atLeast: 5 } : undefined);
      await compare(`${name}: p99 ms`, p99Of, hasTargets ? { atMost: 1 } : undefined);
      if (hasTargets) await compare(`${name}: peak resident MiB`, memoryOf, { atMost: 0.5 });
    }
    await compare('bytes stored for each', checkAndWeigh, { atMost: 0.5 });
    return figures;
  });
}

const lastTurns = ({ rounds }: Run) => rounds.slice(-TURNS.count);
const latenciesOf = (rounds: Round[]) => rounds.flatMap(({ latenciesMs }) => latenciesMs);
const rateOf = (run: Run) => median(lastTurns(run).map(({ perSecond }) => perSecond));
const p99Of = (run: Run) => percentile(latenciesOf(lastTurns(run)), 0.99);
/** The peak, since a system may take back the pages of a process that has been idle. */
const memoryOf = ({ rounds }: Run) => Math.max(...rounds.map((round) => round.residentMiB));

/** Checks that each approval was done once, and gives the bytes that each left. */
async function checkAndWeigh({ contender, emptyBytes, rounds }: Run): Promise<number> {
  const approvals = latenciesOf(rounds).length;
  await contender.expect('ended', approvals);
  await contender.expect('completedTasks', 2 * approvals);
  await contender.stop();
  return ((await contender.storedBytes()) - emptyBytes) / approvals;
}

/** Until several rounds in a row have been no more than 3% faster than all before them. */
async function warm(contender: Contender, seconds: number): Promise<Turn[]> {
  const rounds: Turn[] = [];
  const best = (among: Round[]) => Math.max(...among.map(({ perSecond }) => perSecond));
  const { level, most } = WARM_UP_ROUNDS;
  const isRising = () =>
    rounds.length <= level || best(rounds.slice(-level)) > 1.03 * best(rounds.slice(0, -level));
  while (isRising() && rounds.length < most) rounds.push(await load(contender, CLIENTS[0], seconds));
  return rounds;
}

async function load({ api, kind, db, pid }: Contender, clients: number, seconds: number): Promise<Turn> {
  await untilQuiet();
  const round = await closedLoop(
    { clients, seconds },
    () => approve(api),
    () => Promise.resolve(),
  );
  // Or a short run would end before autovacuum has told the planner how the tables have grown.
  await db.query('VACUUM ANALYZE');
  console.log(`${kind.name}, ${clients} at once: ${round.perSecond.toFixed(0)} approvals a second`);
  return { ...round, residentMiB: await residentMiB([pid]) };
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
