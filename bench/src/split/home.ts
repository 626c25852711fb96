import { setTimeout as sleep } from 'node:timers/promises';
import type { People } from './people.js';

const STALLED_MS = 120_000;

/** Where the payments run, with the people who work beside them. */
export interface Home {
  name: string;
  people: People;
  /** Offers one payment. */
  pay(): Promise<void>;
  /** How many of all the payments that it accepted have settled, and how many have not yet. */
  progress(): Promise<{ settled: number; unfinished: number }>;
  /** Fails the run if work was lost or done twice. */
  check(): Promise<void>;
  /** In PostgreSQL, with no dead rows. */
  storedBytes(): Promise<number>;
}

export async function until(what: string, isSo: () => Promise<boolean>): Promise<void> {
  const start = performance.now();
  while (!(await isSo())) {
    if (performance.now() - start > STALLED_MS) throw new Error(`Gave up waiting until ${what}.`);
    await sleep(100);
  }
}

export function untilSettled(home: Home): Promise<void> {
  return until(`${home.name} has settled its payments`, async () => (await home.progress()).unfinished === 0);
}

export async function payAtOnce(home: Home, count: number): Promise<void> {
  await Promise.all(Array.from({ length: count }, () => home.pay()));
  await untilSettled(home);
}
