import { cpus } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';

const GLANCE_MS = 500;
const MOST_GLANCES = 40;
const QUIET_CORES = 0.2;

/** Waits, within reason, for what the last turn left running, such as a JVM's compiler, so that it slows nobody else. */
export async function untilQuiet(): Promise<void> {
  for (let glance = 0; glance < MOST_GLANCES; glance++) {
    const before = busyMs();
    await sleep(GLANCE_MS);
    if (busyMs() - before < QUIET_CORES * GLANCE_MS) return;
  }
}

function busyMs(): number {
  return cpus().reduce((sum, { times }) => sum + times.user + times.nice + times.sys, 0);
}
