import { execFile } from 'node:child_process';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';
import type { Random } from '../simulation/random.js';
import type { Cluster } from './cluster.js';

export interface Fault {
  kind: 'kill' | 'freeze' | 'cut' | 'lose replies' | 'delay';
  /** A process or a link. */
  target: string;
  ms: number;
}

/**
 * Deals from a shuffled deck that has a kill and a freeze of each process and one fault of each link, so a run as long
 * as the deck spares nothing. One fault in eight outlasts a step's retries, a Kafka session and a job's lease.
 */
export function planFaults({ processes, links }: Cluster, count: number, random: Random): Fault[] {
  const faults: Fault[] = [];
  while (faults.length < count) {
    const deck = [
      ...[...processes.keys()].flatMap((target) =>
        (['kill', 'freeze'] as const).map((kind) => ({ kind, target })),
      ),
      ...[...links.keys()].map((target) => ({
        kind: random.pick(['cut', 'lose replies', 'delay'] as const),
        target,
      })),
    ];
    while (deck.length > 0) {
      const ms = random.chance(1 / 8) ? random.between(12_000, 35_000) : random.between(500, 7_000);
      faults.push(...deck.splice(random.between(0, deck.length - 1), 1).map((card) => ({ ...card, ms })));
    }
  }
  return faults.slice(0, count);
}

export function describeFault({ kind, target, ms }: Fault): string {
  return kind === 'kill' ? `kill ${target}` : `${kind}: ${target}, for ${(ms / 1_000).toFixed(1)} s`;
}

/** Resolves once the fault has been lifted. What is killed comes back by itself. */
export async function inflict({ processes, links }: Cluster, { kind, target, ms }: Fault): Promise<void> {
  const [findPid, link] = [processes.get(target), links.get(target)];
  if (link) {
    link.set(kind === 'cut' ? 'cut' : kind === 'delay' ? 100 + (ms % 900) : 'deaf');
    await setTimeout(ms);
    link.set('whole');
    return;
  }
  let pid = await findPid?.();
  // An earlier fault has killed it.
  while (pid === undefined) pid = await setTimeout(200).then(findPid);
  // Stopped first, so that PostgreSQL forks no child that would be missed.
  signal([pid], 'SIGSTOP');
  const family = [pid, ...(await childrenOf(pid))];
  signal(family, kind === 'kill' ? 'SIGKILL' : 'SIGSTOP');
  if (kind === 'kill') return;
  const thaw = () => signal(family, 'SIGCONT');
  // A frozen process would not hear that the run has been interrupted.
  process.once('exit', thaw);
  await setTimeout(ms);
  process.off('exit', thaw);
  thaw();
}

async function childrenOf(parent: number): Promise<number[]> {
  const { stdout } = await promisify(execFile)('ps', ['-A', '-o', 'pid=,ppid=']);
  const rows = stdout.split('\n').map((line) => line.trim().split(/\s+/).map(Number));
  return rows.flatMap(([pid, ppid]) => (pid !== undefined && ppid === parent ? pid : []));
}

function signal(pids: number[], name: NodeJS.Signals): void {
  for (const pid of pids) {
    try {
      process.kill(pid, name);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ESRCH') throw error;
    }
  }
}
