import { spawn, type SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import { basename } from 'node:path';

/** Runs a program to its end and returns all that it printed. A failure carries its last lines. */
export async function execute(command: string, args: string[], options: SpawnOptions = {}): Promise<string> {
  const child = spawn(command, args, { stdio: ['ignore', 'pipe', 'pipe'], ...options });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream?.setEncoding('utf8').on('data', (text: string) => (output += text));
  }
  const [code, signal] = (await once(child, 'close')) as Exit;
  if (code === 0) return output;
  throw new Error(`${basename(command)} ${describeExit([code, signal])}:\n${lastLines(output)}`);
}

export type Exit = [code: number | null, signal: NodeJS.Signals | null];

export function describeExit([code, signal]: Exit): string {
  return signal ? `was ended by ${signal}` : `exited with code ${String(code)}`;
}

export function lastLines(output: string): string {
  const lines = output.trimEnd().split('\n').slice(-12);
  return lines.map((line) => `  ${line}`).join('\n');
}
