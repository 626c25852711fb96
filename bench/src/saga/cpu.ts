import { readFileSync, readdirSync } from 'node:fs';
import type { Stack } from '@countersign/local-stack';
import { share, type Figure } from '../figure.js';
import type { Round } from '../load.js';

const MS_PER_TICK = 10;

/** The payment service's threads, by the names that Node.js and Temporal's SDK give them. */
const THREADS = {
  'the main thread': 'node-MainThread',
  'the workflow sandbox': 'WorkerThread',
  'garbage collection and compilation': 'node-V8Worker',
};

/** Where the CPU time of each payment of `load` goes. Only Linux can say. */
export async function cpuFigures(stack: Stack, load: () => Promise<Round>): Promise<Figure[]> {
  if (process.platform !== 'linux') return [];
  const { pids } = await stack.health();
  const before = cpuMsByPart(pids);
  const payments = (await load()).latenciesMs.length;
  const spent = Object.entries(cpuMsByPart(pids)).map(([part, ms]) => ({
    part,
    each: (ms - (before[part] ?? 0)) / payments,
  }));
  const whole = sum(spent.map(({ each }) => each));
  return spent.map(({ part, each }) => share(`saga, CPU ms for each payment: ${part}`, each, whole));
}

function cpuMsByPart({ temporal, postgres, payments }: Record<string, number>): Record<string, number> {
  const all = readdirSync('/proc').flatMap((entry) => (/^\d+$/.test(entry) ? statOf(entry) : []));
  const withChildren = (root?: number) =>
    sum(all.flatMap(({ id, parent, ms, reapedMs }) => (id === root || parent === root ? ms + reapedMs : [])));
  const threads = readdirSync(`/proc/${payments}/task`).flatMap((id) => statOf(`${payments}/task/${id}`));
  const named = Object.entries(THREADS).map(([part, wanted]) => {
    const found = threads.filter(({ name }) => name === wanted);
    if (found.length === 0) throw new Error(`The payment service has no thread named ${wanted}.`);
    return [part, sum(found.map(({ ms }) => ms))] as const;
  });
  return {
    "Temporal's server": withChildren(temporal),
    PostgreSQL: withChildren(postgres),
    ...Object.fromEntries(named),
    "the SDK's core and other threads": withChildren(payments) - sum(named.map(([, ms]) => ms)),
  };
}

/** Empty for a process or thread that has just ended. The fields are numbered as in proc_pid_stat(5). */
function statOf(path: string) {
  let text: string;
  try {
    text = readFileSync(`/proc/${path}/stat`, 'utf8');
  } catch {
    return [];
  }
  const [, id, name = '', rest = ''] = /^(\d+) \((.*)\) (.*)/s.exec(text) ?? [];
  const field = (number: number) => Number(rest.split(' ')[number - 3]);
  const [ms, reapedMs] = [(field(14) + field(15)) * MS_PER_TICK, (field(16) + field(17)) * MS_PER_TICK];
  return [{ id: Number(id), name, parent: field(4), ms, reapedMs }];
}

function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}
