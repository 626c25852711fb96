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
