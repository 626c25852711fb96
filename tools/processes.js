import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import { root } from './workspace.js';

const FORWARDED = ['SIGINT', 'SIGTERM', 'SIGHUP'];

/** Runs a script's body. Its result is the exit code, and a failure is printed without a stack trace. */
export async function main(body) {
  try {
    process.exitCode = await body();
  } catch (error) {
    console.error(error.message);
    process.exitCode = 1;
  }
}

/** Runs a program on this terminal, passes stop signals on to it, and returns its exit code. */
export async function run(command, args, options) {
  const child = spawn(command, args, { cwd: root, stdio: 'inherit', ...options });
  const forward = (signal) => child.kill(signal);
  for (const signal of FORWARDED) process.on(signal, forward);
  try {
    const [code, signal] = await once(child, 'exit');
    return code ?? 128 + constants.signals[signal];
  } finally {
    for (const signal of FORWARDED) process.off(signal, forward);
  }
}
