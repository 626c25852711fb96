import type { CommonOptions } from '../options.js';

/** Prints a command's result on standard output, for a program or for a person. */
export function printResult({ json }: CommonOptions, result: unknown, text: string): void {
  console.log(json ? JSON.stringify(result) : text);
}

/** Progress goes to standard error, so that the result can be piped. */
export function printProgress(message: string): void {
  console.error(message);
}

/** Lines up rows of cells, indented. A cell may come from a stranger, so nothing in it can steer the terminal. */
export function table(cells: string[][]): string {
  const rows = cells.map((row) => row.map((cell) => cell.replace(/\p{Cc}/gu, ' ')));
  const widths: number[] = [];
  for (const row of rows)
    row.forEach((cell, column) => (widths[column] = Math.max(widths[column] ?? 0, cell.length)));
  return rows
    .map((row) => `  ${row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join('  ')}`.trimEnd())
    .join('\n');
}
