import { setTimeout } from 'node:timers/promises';
import type { SeamTransport } from '@countersign/local-stack';
import { eventually } from '@countersign/testing';
import pLimit from 'p-limit';
import { Stores } from '../rig/stores.js';
import { Random } from '../simulation/random.js';
import { check, type Verdict } from './check.js';
import { Clients, openBank } from './clients.js';
import { Cluster } from './cluster.js';
import { describeFault, inflict, planFaults, type Fault } from './faults.js';
import { workAsOfficers } from './officers.js';
import { ClientRecord } from './record.js';

export interface ChaosOptions {
  seed: number;
  payments: number;
  faults: number;
  /** Makes PostgreSQL acknowledge commits before they are safe, and kills it. The check must then fail. */
  plant?: true;
}

const ROUND_MS = 4_000;
const ROUNDS_AT_ONCE = 2;
const HEALING_MS = 180_000;

/** Each round sends its share of the payments, and meets one fault on the way. Rounds overlap, and so do faults. */
export async function runChaos(
  seam: SeamTransport,
  folder: string,
  options: ChaosOptions,
): Promise<Verdict & { record: ClientRecord }> {
  await using stopping = new AsyncDisposableStack();
  const cluster = await Cluster.start(seam, folder, stopping);
  await openBank(cluster);

  const random = new Random(options.seed);
  const faults = planFaults(cluster, options.faults, random);
  const record = new ClientRecord();
  const clients = new Clients(cluster, record, random);
  const closing = new AbortController();
  const officers = workAsOfficers(cluster, record, closing.signal);
  stopping.defer(() => (closing.abort(), officers));

  const shareUpTo = (round: number) => Math.round((options.payments * round) / faults.length);
  async function play(fault: Fault, round: number): Promise<void> {
    const striking = setTimeout(random.between(0, ROUND_MS)).then(() => {
      console.error(`${round + 1} of ${faults.length}: ${describeFault(fault)}`);
      return inflict(cluster, fault);
    });
    await Promise.all([striking, clients.sendRound(shareUpTo(round + 1) - shareUpTo(round), ROUND_MS)]);
  }
  await pLimit(ROUNDS_AT_ONCE).map(faults, play);
  if (options.plant) await loseCommits(cluster, clients);

  await healed(cluster);
  return { ...(await check(cluster.client('auditor', 0), record)), record };
}

async function healed(cluster: Cluster): Promise<void> {
  await eventually(async () => {
    const problems = await cluster.problems();
    if (problems.length > 0) throw new Error(`The cluster did not heal: ${problems.join('; ')}`);
  }, HEALING_MS);
}

async function loseCommits(cluster: Cluster, clients: Clients): Promise<void> {
  await healed(cluster);
  const stores = new Stores(cluster.stack.urls.postgres);
  await stores.query('ALTER SYSTEM SET synchronous_commit = off');
  await stores.query('SELECT pg_reload_conf()');
  // It would write most of them out before the kill, which ends it too.
  const writers = await stores.query<{ pid: number }>(
    "SELECT pid FROM pg_stat_activity WHERE backend_type = 'walwriter'",
  );
  for (const { pid } of writers) process.kill(pid, 'SIGSTOP');
  await stores.close();
  await clients.sendRound(40, 1_000);
  await inflict(cluster, { kind: 'kill', target: 'postgres', ms: 0 });
}
