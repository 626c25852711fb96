import { Counter, Histogram, Registry } from 'prom-client';

export const PREFIX = 'countersign_';

/** What this process has counted. Every label's values come from the code, never from a request. */
export const counted = new Registry();

const SECONDS = [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60];

export function counter<Label extends string>(
  name: string,
  help: string,
  labelNames: Label[],
): Counter<Label> {
  return new Counter({ name: `${PREFIX}${name}_total`, help, labelNames, registers: [counted] });
}

export function durations<Label extends string>(
  name: string,
  help: string,
  labelNames: Label[],
): Histogram<Label> {
  const options = { help, labelNames, buckets: SECONDS, registers: [counted] };
  return new Histogram({ name: `${PREFIX}${name}_duration_seconds`, ...options });
}
