import type { Result } from './suites/result.js';

export interface Suite {
  title: string;
  /** How many results there must be, so that a corpus with files missing does not pass. */
  size: number;
  results: Result[];
}

/** The table, and every reason for the run to fail. A known gap shows as a failure, and must still be one. */
export function judge(
  suites: Suite[],
  knownGaps: ReadonlyMap<string, string>,
): { table: string; faults: string[] } {
  const results = suites.flatMap((suite) => suite.results);
  const failing = new Set(results.filter(({ passed }) => !passed).map(({ name }) => name));
  const faults = [
    ...suites
      .filter(({ size, results }) => results.length !== size)
      .map(({ title, size, results }) => `${title}: expected ${size}, but found ${results.length}.`),
    ...[...failing].filter((name) => !knownGaps.has(name)).map((name) => `${name} fails.`),
    ...[...knownGaps.keys()]
      .filter((name) => !failing.has(name))
      .map((name) => `${name} is listed as a known gap, but does not fail.`),
  ];

  const lines = results.map(({ name, passed, detail }) => {
    const gap = knownGaps.get(name);
    return `${passed ? 'pass' : 'FAIL'}  ${name}: ${detail}${gap ? ` [known gap: ${gap}]` : ''}`;
  });
  const totals = suites.map(({ title, results }) => {
    const passed = results.filter((result) => result.passed).length;
    return row(title, passed, results.length - passed);
  });
  return { table: [...lines, '', row('Set', 'Passed', 'Failed'), ...totals].join('\n'), faults };
}

function row(title: string, ...cells: (string | number)[]): string {
  return title.padEnd(44) + cells.map((cell) => String(cell).padStart(8)).join('');
}
