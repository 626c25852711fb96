import type { Curve } from './split/figures.js';

/** One line of the result. `target` and `met` are null for a figure that has no target. */
export interface Figure {
  metric: string;
  ours: number;
  peer: number;
  ratio: number;
  target: number | null;
  met: boolean | null;
  /** What the figure was read from, for a chart. */
  curves?: Curve[];
}

export type Goal = { atLeast: number } | { atMost: number } | undefined;

export function figure(metric: string, ours: number, peer: number, ratio: number, goal?: Goal): Figure {
  const target = goal && ('atLeast' in goal ? goal.atLeast : goal.atMost);
  const met = goal && ('atLeast' in goal ? ratio >= goal.atLeast : ratio <= goal.atMost);
  return {
    metric,
    ours: rounded(ours),
    peer: rounded(peer),
    ratio: rounded(ratio),
    target: target ?? null,
    met: met ?? null,
  };
}

/** A figure whose ratio is ours to the other. */
export function share(metric: string, ours: number, other: number, goal?: Goal): Figure {
  return figure(metric, ours, other, ours / other, goal);
}

export function printTable(figures: Figure[]): void {
  const columns = ['ours', 'peer', 'ratio', 'target', 'met'];
  console.table(Object.fromEntries(figures.map((row) => [row.metric, row])), columns);
}

export function percentile(samples: number[], share: number): number {
  const value = samples.toSorted((a, b) => a - b)[Math.floor((samples.length - 1) * share)];
  if (value === undefined) throw new Error('Expected samples, but there are none.');
  return value;
}

export const median = (samples: number[]): number => percentile(samples, 0.5);

function rounded(value: number): number {
  return Math.round(value * 100) / 100;
}
