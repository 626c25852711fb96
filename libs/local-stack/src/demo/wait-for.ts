import { setTimeout as sleep } from 'node:timers/promises';

const LIMIT_MS = 60_000;

/** Looks again and again until `look` finds something, and returns that. */
export async function waitFor<Found>(
  what: string,
  look: () => Promise<Found | undefined | false>,
  signal?: AbortSignal,
): Promise<Found> {
  const deadline = Date.now() + LIMIT_MS;
  while (Date.now() < deadline) {
    const found = await look();
    if (found !== undefined && found !== false) return found;
    await sleep(50, undefined, { signal });
  }
  throw new Error(`Waited ${LIMIT_MS / 1000} s for ${what}, in vain.`);
}
