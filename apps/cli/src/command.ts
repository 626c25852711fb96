import { resolve } from 'node:path';
import { findStack, type StackAccess } from '@countersign/local-stack';

/** The options that every command takes. */
export interface CommonOptions {
  data: string;
  json?: boolean;
}

export const SERVICES = ['payments', 'tasks'] as const;

/** Prints a command's result on standard output, for a program or for a person. */
export function printResult({ json }: CommonOptions, result: unknown, text: string): void {
  console.log(json ? JSON.stringify(result) : text);
}

/** Progress goes to standard error, so that the result can be piped. */
export function printProgress(message: string): void {
  console.error(message);
}

export async function requireStack({ data }: CommonOptions): Promise<StackAccess> {
  const stack = await findStack(data);
  if (stack) return stack;
  throw new Error(noStack(data));
}

export function noStack(data: string): string {
  return `No stack is up on ${resolve(data)}. Start one with "countersign up", or name its folder with --data.`;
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
