import { Http } from '@countersign/client';
import { startStack, type Stack } from '@countersign/local-stack';
import { figure, median, type Figure } from '../figure.js';
import { MODELS, fillInbox } from './backlog.js';

const SMALL = 10_000;
const LARGE = Number(process.env.COUNTERSIGN_BENCH_TASKS ?? 1_000_000);
const WARM_UP = 20;
const SAMPLES = 60;

/** What the console asks for. A search takes another word each time, so that it does not find its rows cached. */
const REQUESTS: Record<string, (round: number) => Record<string, string>> = {
  'first page': () => ({}),
  mine: () => ({ view: 'mine' }),
  overdue: () => ({ view: 'overdue' }),
  'all open': () => ({ view: 'all' }),
  'one officer’s': () => ({ view: 'all', assignee: 'officer-2' }),
  'one cause': () => ({ cause: MODELS[1] }),
  'by amount': () => ({ sort: 'amount' }),
  'overdue, by amount': () => ({ view: 'overdue', sort: 'amount' }),
  'search for a reference': (round) => ({ search: `ref${round * 100 + 50}` }),
  'search for a word of 1 task in 5,000': (round) => ({ search: `firm${1_000 + round}` }),
  'search for a word of 1 task in 200': (round) => ({ search: `town${100 + round}` }),
  'search for a word of 1 task in 5': (round) => ({ search: round % 2 ? 'gmbh' : 'sarl' }),
};

/** A supervisor's inbox over REST, on two stacks that differ only in how many tasks are open. */
export default async function compareInbox(): Promise<Figure[]> {
  const stacks: Stack[] = [];
  const open = async (tasks: number) => {
    const stack = await startStack({ parts: ['postgres', 'signIn', 'tasks'] });
    stacks.push(stack);
    console.log(`Opening ${tasks.toLocaleString('en')} tasks`);
    await fillInbox(stack, tasks);
    return new Http(stack.urls.tasks, await stack.token('supervisor'));
  };
  try {
    const [small, large] = [await open(SMALL), await open(LARGE)];
    const figures: Figure[] = [];
    for (const [name, queryOf] of Object.entries(REQUESTS)) {
      const rounds: [Sample, Sample][] = [];
      for (let round = 0; round < WARM_UP + SAMPLES; round++) {
        rounds.push([await time(small, queryOf(round)), await time(large, queryOf(round))]);
      }
      const [peer, ours] = [medianOf(name, rounds, 0), medianOf(name, rounds, 1)];
      const metric = `inbox, ${LARGE.toLocaleString('en')} beside 10,000: ${name}, median ms`;
      figures.push(figure(metric, ours, peer, ours / peer, { atMost: 2 }));
    }
    return figures;
  } finally {
    for (const stack of stacks) await stack.stop();
  }
}

interface Sample {
  ms: number;
  rows: number;
}

async function time(tasks: Http, query: Record<string, string>): Promise<Sample> {
  const start = performance.now();
  const { data } = await tasks.json<{ data: unknown[] }>('GET', '/process-api/inbox', { query });
  return { ms: performance.now() - start, rows: data.length };
}

function medianOf(name: string, rounds: [Sample, Sample][], side: 0 | 1): number {
  const samples = rounds.slice(WARM_UP).map((round) => round[side]);
  if (median(samples.map(({ rows }) => rows)) === 0) throw new Error(`Expected "${name}" to find tasks.`);
  return median(samples.map(({ ms }) => ms));
}
