import { setTimeout } from 'node:timers/promises';

export interface Round {
  latenciesMs: number[];
  perSecond: number;
}

/**
 * Each client sends again as soon as it is answered. The clock stops only when `drain` returns, so work that is
 * left for after the answer counts against the rate.
 */
export async function closedLoop(
  { clients, seconds }: { clients: number; seconds: number },
  send: () => Promise<unknown>,
  drain: () => Promise<void>,
): Promise<Round> {
  const latenciesMs: number[] = [];
  const start = performance.now();
  await Promise.all(
    Array.from({ length: clients }, async () => {
      while (performance.now() - start < seconds * 1_000) {
        const sentAt = performance.now();
        await send();
        latenciesMs.push(performance.now() - sentAt);
      }
    }),
  );
  await drain();
  return { latenciesMs, perSecond: (latenciesMs.length * 1_000) / (performance.now() - start) };
}

/**
 * Sends at a steady rate, however slowly it is answered. A latency counts from when the call was due, so a stall
 * shows in every call that it delayed.
 */
export async function openLoop(
  { perSecond, seconds }: { perSecond: number; seconds: number },
  send: () => Promise<unknown>,
): Promise<number[]> {
  const start = performance.now();
  const calls: Promise<number>[] = [];
  for (let sent = 0; sent < perSecond * seconds; sent++) {
    const dueAt = start + (sent * 1_000) / perSecond;
    const earlyMs = dueAt - performance.now();
    if (earlyMs > 0) await setTimeout(earlyMs);
    const call = send().then(() => performance.now() - dueAt);
    call.catch(() => undefined);
    calls.push(call);
  }
  return Promise.all(calls);
}
