const UNITS = [
  ['d', 86_400_000],
  ['h', 3_600_000],
  ['min', 60_000],
  ['s', 1_000],
] as const;

/** How long a step took, such as "12 ms" or "2.5 h". */
export function formatDuration(ms: number): string {
  const [unit, size] = UNITS.find(([, least]) => ms >= least) ?? [];
  return size ? `${(ms / size).toFixed(1)} ${unit}` : `${ms} ms`;
}
